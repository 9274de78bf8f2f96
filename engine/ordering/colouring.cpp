#include "engine/ordering/orderings.hpp"

namespace sparsescope {

ComputedOrdering order_by_colour(const Pattern& graph) {
    Buffer<Index> colour(graph.rows);
    std::vector<Index> barred_for; // For each colour, the last node that has a neighbour of it.
    Buffer<Index> starts{0};
    for (Index node = 0; node < graph.rows; ++node) {
        for (Index k = graph.row_start[node]; k < graph.row_start[node + 1] && graph.columns[k] < node; ++k) {
            barred_for[colour[graph.columns[k]]] = node;
        }
        const auto free = std::ranges::find_if(barred_for, [node](Index last) { return last != node; });
        colour[node] = static_cast<Index>(free - barred_for.begin());
        if (free == barred_for.end()) {
            barred_for.push_back(Pattern::absent);
            starts.push_back(0);
        }
        ++starts[colour[node] + 1];
    }
    lengths_to_starts(starts);
    Permutation order(graph.rows);
    for (Index node = 0; node < graph.rows; ++node) {
        order[starts[colour[node]]++] = node;
    }
    return {{order, order}, static_cast<Index>(barred_for.size())};
}

} // namespace sparsescope
