#include "engine/ordering/graph.hpp"
#include "engine/ordering/orderings.hpp"
#include "engine/teaching/topics.hpp"

namespace sparsescope::teaching {
namespace {

/// The matrix in this order, as far as its first `placed` rows and columns.
Grid reordered(const Matrix& matrix, const Permutation& order, Index placed, std::string title) {
    Grid grid = Grid::of(std::move(title), permuted(matrix, {order, order}));
    grid.order = {order, order};
    for (const Position cell : grid.find(Look::entry)) {
        if (std::max(cell.row, cell.column) >= placed) {
            grid.at(cell) = {};
        }
    }
    return grid;
}

std::string describe_visit(const Assignment& task, Index node, const std::vector<Index>& found) {
    if (found.empty()) {
        return fmt::format("Node {} has no neighbour left to number.", task.label(node));
    }
    return found.size() == 1
               ? fmt::format("Node {} has one new neighbour, {}, which comes next.", task.label(node),
                             task.labels(found))
               : fmt::format("The new neighbours of node {} come next, those with fewest edges first: {}.",
                             task.label(node), task.labels(found));
}

} // namespace

// The engine's order, read backwards, is the search that found it.
Walkthrough walk_rcm(const Assignment& task) {
    const Matrix& matrix = task.matrix;
    const Pattern neighbours = adjacency(matrix.pattern());
    const Permutation result = reverse_cuthill_mckee(neighbours);
    const Permutation search(result.rbegin(), result.rend());
    const Permutation turn_of = inverted(search);
    const Index before = bandwidth(matrix.pattern());
    const Index after = bandwidth(permuted(matrix.pattern(), {result, result}));

    Walkthrough walk;
    Figure figure{task.stage.base,
                  {task.grid(fmt::format("A, bandwidth {}", before), matrix), {}},
                  {},
                  {task.graph("Graph")}};
    std::vector<Graph::Node>& nodes = figure.graphs[0].nodes;
    Index placed = 0;
    const auto show = [&](std::string sentence, std::optional<Index> focus, const std::vector<Index>& found) {
        figure.grids[1] = reordered(matrix, search, placed, "In the order of the search");
        Graph& shown = walk.frames.emplace_back(Frame{std::move(sentence), figure}).figure.graphs[0];
        for (const Index node : found) {
            shown.nodes[node].tile.stress = Stress::involved;
        }
        if (focus) {
            shown.nodes[*focus].tile.stress = Stress::focus;
        }
    };
    for (Graph::Node& node : nodes) {
        node.tile.look = Look::pending;
    }
    show("Neighbours with distant numbers make the band wide, so a search will number them close together.",
         {}, {});
    for (const Index node : search) {
        if (turn_of[node] == placed) {
            ++placed;
            nodes[node].tile = {Look::entry, task.label(node), {}, 0};
            show(fmt::format("The search starts at node {}, which lies at a far end of its graph.",
                             task.label(node)),
                 node, {});
        }
        std::vector<Index> found;
        for (; placed < matrix.rows() && neighbours.find(node, search[placed]) != Pattern::absent; ++placed) {
            found.push_back(search[placed]);
            nodes[search[placed]].tile = {
                Look::entry, task.label(search[placed]), {}, nodes[node].tile.hue + 1};
        }
        if (placed < matrix.rows() || !found.empty()) {
            show(describe_visit(task, node, found), node, found);
        }
    }
    figure.grids[1] = reordered(matrix, result, placed, fmt::format("Reversed, bandwidth {}", after));
    walk.frames.push_back({fmt::format("Reversing the order keeps the bandwidth of {}, which was {} at "
                                       "first, and tends to save fill-in.",
                                       after, before),
                           figure});
    walk.measures = {{"bandwidth", after}, {"old_bandwidth", before}};
    return walk;
}

} // namespace sparsescope::teaching
