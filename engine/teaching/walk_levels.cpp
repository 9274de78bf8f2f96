#include "engine/api/solve.hpp"
#include "engine/io/write_options.hpp"
#include "engine/teaching/topics.hpp"

namespace sparsescope::teaching {
namespace {

/// The rows of each level. A row's level is one more than the highest among the rows that it needs.
std::vector<std::vector<Index>> find_levels(const Pattern& lower) {
    std::vector<Index> level_of(lower.rows, 0);
    std::vector<std::vector<Index>> levels;
    for (Index i = 0; i < lower.rows; ++i) {
        for (const Index j : lower.row(i)) {
            level_of[i] = j < i ? std::max(level_of[i], level_of[j] + 1) : level_of[i];
        }
        levels.resize(std::max<std::size_t>(levels.size(), level_of[i] + 1));
        levels[level_of[i]].push_back(i);
    }
    return levels;
}

Vector substitute(const Assignment& task, const Matrix& lower, Walkthrough& walk) {
    const Csr<Complex> values = lower.as<Complex>();
    for (Index i = 0; i < lower.rows(); ++i) {
        if (values.at(i, i) == 0.0) {
            refuse("Row {} has a zero on the diagonal, so the lower triangle is singular.", task.label(i));
        }
    }
    SolveRequest request;
    request.solver = {method::triangular, precond::none};
    request.rhs = {Vector(Buffer<double>(lower.rows(), 1.0))};
    request.execution = task.execution;
    const SolveResult result = solve(task.engine, lower, request, task.monitor);
    if (!is_good(result.status)) {
        refuse("{}", result.why_not_solved);
    }
    walk.run = result.run;
    return result.solution;
}

Graph dependencies(const Assignment& task, const Pattern& lower,
                   const std::vector<std::vector<Index>>& levels) {
    Graph graph{"Each unknown waits for those above it", std::vector<Graph::Node>(lower.rows), {}, true};
    for (std::size_t level = 0; level < levels.size(); ++level) {
        double x = -static_cast<double>(levels[level].size()) / 2;
        for (const Index i : levels[level]) {
            graph.nodes[i] = {x += 1, static_cast<double>(level), {Look::pending, task.label(i)}};
            for (const Index j : lower.row(i).first(lower.row_length(i) - 1)) {
                graph.edges.push_back({j, i});
            }
        }
    }
    return graph;
}

} // namespace

Walkthrough walk_levels(const Assignment& task) {
    Walkthrough walk;
    const Matrix lower = lower_triangle(task.matrix);
    const Vector x = substitute(task, lower, walk);
    const std::vector<std::vector<Index>> levels = find_levels(lower.pattern());
    Figure figure{task.stage.base,
                  {task.grid("L, the lower triangle", lower), Grid::blank("x", lower.rows(), 1)},
                  {},
                  {dependencies(task, lower.pattern(), levels)}};
    figure.grids[1].order.rows = task.order;
    walk.frames = {
        {"To solve L x = 1, a row needs the unknown of every entry left of its diagonal.", figure}};
    for (int level = 0; level < std::ssize(levels); ++level) {
        const std::vector<Index>& rows = levels[level];
        for (const Index i : rows) {
            figure.grids[1].at(i, 0) = {Look::entry, x[i], {}, level};
            figure.graphs[0].nodes[i].tile = {Look::entry, task.label(i), {}, level};
            for (const Index j : lower.pattern().row(i)) {
                figure.grids[0].at(i, j).hue = level;
            }
        }
        const std::string sentence =
            rows.size() == 1
                ? fmt::format("In level {}, only unknown {} has all that it needs.", level + 1,
                              task.labels(rows))
                : fmt::format(
                      "In level {}, unknowns {} have all that they need, and are found at the same time.",
                      level + 1, task.labels(rows));
        Figure& shown = walk.frames.emplace_back(Frame{sentence, figure}).figure;
        for (const Index i : rows) {
            shown.grids[1].at(i, 0).stress = shown.graphs[0].nodes[i].tile.stress = Stress::focus;
            for (const Index j : lower.pattern().row(i)) {
                shown.grids[0].at(i, j).stress = j == i ? Stress::focus : Stress::involved;
            }
        }
    }
    walk.measures = {{"levels", std::ssize(levels)}};
    walk.frames.push_back({fmt::format("The {} took {}, and no number of threads can make that fewer.",
                                       format_count(lower.rows(), "unknown", "unknowns"),
                                       format_count(std::ssize(levels), "level", "levels")),
                           figure});
    return walk;
}

} // namespace sparsescope::teaching
