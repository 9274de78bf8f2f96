#include "engine/ordering/orderings.hpp"

namespace sparsescope {
namespace {

/// Breadth-first searches, which number each node's neighbours by ascending degree.
class Search {
public:
    explicit Search(const Pattern& graph) : graph_(graph), seen_in_(graph.rows, 0) {}

    /// Returns how many levels the root's component has.
    int from(Index root) {
        order_.assign(1, root);
        seen_in_[root] = ++search_;
        int levels = 0;
        for (std::size_t next = 0; next < order_.size(); ++levels) {
            last_level_ = next;
            for (const std::size_t end = order_.size(); next < end; ++next) {
                append_neighbours(order_[next]);
            }
        }
        return levels;
    }

    [[nodiscard]] bool has_reached(Index node) const { return seen_in_[node] != 0; }
    [[nodiscard]] const std::vector<Index>& order() const { return order_; }
    [[nodiscard]] Index thinnest_of_last_level() const {
        return std::ranges::min(std::span(order_).subspan(last_level_), {},
                                [this](Index node) { return graph_.row_length(node); });
    }

private:
    void append_neighbours(Index node) {
        const auto first = std::ssize(order_);
        for (const Index neighbour : graph_.row(node)) {
            if (seen_in_[neighbour] != search_) {
                seen_in_[neighbour] = search_;
                order_.push_back(neighbour);
            }
        }
        std::ranges::sort(order_.begin() + first, order_.end(), {},
                          [this](Index other) { return std::pair(graph_.row_length(other), other); });
    }

    const Pattern& graph_;
    std::vector<Count> seen_in_;
    Count search_ = 0;
    std::vector<Index> order_;
    std::size_t last_level_ = 0;
};

} // namespace

Permutation reverse_cuthill_mckee(const Pattern& graph) {
    Search search(graph);
    Permutation order;
    order.reserve(graph.rows);
    for (Index start = 0; start < graph.rows; ++start) {
        if (search.has_reached(start)) {
            continue;
        }
        for (int deepest = 0, levels = search.from(start); levels > deepest;) {
            deepest = levels;
            levels = search.from(search.thinnest_of_last_level());
        }
        order.insert(order.end(), search.order().begin(), search.order().end());
    }
    std::ranges::reverse(order);
    return order;
}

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
