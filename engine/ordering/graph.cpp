#include "engine/ordering/graph.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"

namespace sparsescope {

Matrix without_zeros(const Matrix& matrix) {
    return select_entries(matrix, [](Index /*i*/, Index /*j*/, auto value) { return value != 0.0; });
}

Pattern transposed(const Pattern& pattern) {
    require_memory(bytes_of(pattern.columns) + Count{pattern.cols} * 2 * Count{sizeof(Index)},
                   "The transposed pattern");
    Pattern flipped{pattern.cols, pattern.rows, Buffer<Index>(Count{pattern.cols} + 1, 0),
                    Buffer<Index>(pattern.nnz())};
    for (const Index j : pattern.columns) {
        ++flipped.row_start[j + 1];
    }
    lengths_to_starts(flipped.row_start);
    Buffer<Index> next = flipped.row_start;
    for (Index i = 0; i < pattern.rows; ++i) {
        for (const Index j : pattern.row(i)) {
            flipped.columns[next[j]++] = i;
        }
    }
    return flipped;
}

Pattern adjacency(const Pattern& pattern) {
    const Pattern flipped = transposed(pattern);
    const auto for_each_row = [&](const auto& take) {
        parallel_ranges(Ranges(pattern.rows), [&](Index begin, Index end) {
            std::vector<Index> neighbours;
            for (Index i = begin; i < end; ++i) {
                neighbours.clear();
                std::ranges::set_union(pattern.row(i), flipped.row(i), std::back_inserter(neighbours));
                std::erase(neighbours, i);
                take(i, neighbours);
            }
        });
    };
    Pattern graph{pattern.rows, pattern.rows, Buffer<Index>(pattern.row_start.size())};
    for_each_row([&](Index i, const auto& row) { graph.row_start[i + 1] = static_cast<Index>(row.size()); });
    lengths_to_starts(graph.row_start);
    require_memory(graph.nnz() * Count{sizeof(Index)}, "The matrix's graph");
    graph.columns.resize(graph.nnz());
    for_each_row([&](Index i, const auto& row) {
        std::ranges::copy(row, graph.columns.begin() + graph.row_start[i]);
    });
    return graph;
}

Index bandwidth(const Pattern& pattern) {
    Index widest = 0;
    for (Index i = 0; i < pattern.rows; ++i) {
        if (const std::span<const Index> row = pattern.row(i); !row.empty()) {
            widest = std::max({widest, i - row.front(), row.back() - i});
        }
    }
    return widest;
}

} // namespace sparsescope
