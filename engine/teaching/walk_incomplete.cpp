#include "engine/api/factor.hpp"
#include "engine/ordering/symbolic.hpp"
#include "engine/teaching/topics.hpp"

namespace sparsescope::teaching {
namespace {

Csr<Complex> lower_factor(const Assignment& task, SolverType kind, std::string_view failure,
                          Walkthrough& walk) {
    FactorRequest request;
    request.kind = kind;
    request.options.given["shift"] = 0;
    request.execution = task.execution;
    request.preprocessing.ordering = Ordering::natural;
    const FactorResult result = factor(task.engine, task.matrix, request, task.monitor);
    if (!is_good(result.status) || result.parts.empty()) {
        refuse("{}{}.", failure,
               result.bad_pivot_row
                   ? fmt::format(": pivot {} is not positive", task.label(*result.bad_pivot_row))
                   : "");
    }
    walk.run = result.run;
    return result.parts.front().matrix.as<Complex>();
}

/// What elimination would have put at (i, j), had IC(0) a place for it.
std::optional<Complex> dropped_at(const Csr<Complex>& lower, Index i, Index j) {
    std::optional<Complex> sum;
    for (const Index k : lower.pattern->row(j)) {
        if (k < j && lower.pattern->find(i, k) != Pattern::absent) {
            sum = sum.value_or(0) - lower.at(i, k) * std::conj(lower.at(j, k));
        }
    }
    return sum;
}

std::string describe_column(Index label, Count filled, Count dropped) {
    if (filled == 0) {
        return fmt::format("Column {} has no fill-in, so both factors have entries in the same places.",
                           label);
    }
    return fmt::format("In column {}, Cholesky keeps {} of fill-in, while IC(0) {}.", label,
                       format_count(filled, "entry", "entries"),
                       dropped == filled ? fmt::format("drops {}", filled == 1 ? "it" : "them")
                       : dropped == 0    ? "never meets any, having dropped their causes"
                                         : fmt::format("drops {} and never meets the rest", dropped));
}

} // namespace

Walkthrough walk_incomplete(const Assignment& task) {
    Walkthrough walk;
    const Index size = task.matrix.rows();
    const Csr<Complex> full = lower_factor(task, {method::dense_cholesky, precond::none},
                                           "Cholesky needs a positive definite matrix", walk);
    const Csr<Complex> partial =
        lower_factor(task, {method::automatic, precond::ic0}, "IC(0) breaks down on this matrix", walk);
    const Matrix pattern = symbolic_factor(task.matrix.pattern());
    Figure figure{task.stage.base, {task.grid("A", task.matrix)}};
    for (const char* title : {"Cholesky's L", "IC(0)'s L"}) {
        figure.grids.push_back(Grid::blank(title, size, size));
        figure.grids.back().order = figure.grids.front().order;
    }
    figure.legend = {
        {Look::entry, "where A has an entry"}, {Look::fill, "fill-in"}, {Look::dropped, "dropped"}};
    walk.frames = {
        {"Both factors go column by column, but IC(0) keeps an entry only where A has one.", figure}};
    for (Index j = 0; j < size; ++j) {
        Count filled = 0;
        Count dropped = 0;
        for (Index i = j; i < size; ++i) {
            if (partial.pattern->find(i, j) != Pattern::absent) {
                figure.grids[1].at(i, j) = {Look::entry, full.at(i, j)};
                figure.grids[2].at(i, j) = {Look::entry, partial.at(i, j)};
            } else if (pattern.pattern().find(i, j) != Pattern::absent) {
                figure.grids[1].at(i, j) = {Look::fill, full.at(i, j)};
                ++filled;
                if (const std::optional<Complex> lost = dropped_at(partial, i, j)) {
                    figure.grids[2].at(i, j) = {Look::dropped, *lost / partial.at(j, j)};
                    ++dropped;
                }
            }
        }
        for (Grid& grid :
             walk.frames.emplace_back(Frame{describe_column(task.label(j), filled, dropped), figure})
                 .figure.grids) {
            for (Index i = j; i < size; ++i) {
                grid.at(i, j).stress = grid.at(i, j).look == Look::absent ? Stress::none : Stress::involved;
            }
        }
    }
    walk.new_cells = figure.grids[2].find(Look::dropped);
    const Count fill = std::ssize(figure.grids[1].find(Look::fill));
    walk.measures = {{"fill", fill}, {"dropped", std::ssize(walk.new_cells)}};
    walk.frames.push_back(
        {fill == 0 ? "There was no fill-in to drop, so IC(0) is the exact factor."
                   : fmt::format(
                         "IC(0) has {} entries against Cholesky's {}, and its L L' differs from A only where "
                         "something was dropped.",
                         partial.pattern->nnz(), partial.pattern->nnz() + fill),
         figure});
    return walk;
}

} // namespace sparsescope::teaching
