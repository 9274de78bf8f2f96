#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/memory.hpp"
#include "engine/core/monitor.hpp"
#include "engine/core/parallel.hpp"

namespace sparsescope {

/// Builds a matrix from `describe(row, emit)`, which calls `emit(column, value)` in ascending columns.
/// Each row is described twice, in parallel: once to count, once to fill.
template <class T, class Describe>
Matrix build_rows(Index rows, Index cols, const Describe& describe, const Monitor& monitor = {}) {
    require_memory(Count{rows} * Count{sizeof(Index)}, "The matrix");
    Pattern pattern{rows, cols, Buffer<Index>(Count{rows} + 1)};
    parallel_ranges(Ranges(rows), [&](Index begin, Index end) {
        monitor.check();
        for (Index i = begin; i < end; ++i) {
            Index length = 0;
            describe(i, [&](Index /*column*/, T /*value*/) { ++length; });
            pattern.row_start[i + 1] = length;
        }
    });
    lengths_to_starts(pattern.row_start);

    require_memory(pattern.nnz() * Count{sizeof(Index) + sizeof(T)}, "The matrix");
    pattern.columns.resize(pattern.nnz());
    Buffer<T> values(pattern.nnz());
    parallel_ranges(Ranges(rows), [&](Index begin, Index end) {
        monitor.check();
        Index at = pattern.row_start[begin];
        for (Index i = begin; i < end; ++i) {
            describe(i, [&](Index column, T value) {
                pattern.columns[at] = column;
                values[at++] = value;
            });
        }
    });
    return {std::move(pattern), Vector(std::move(values))};
}

} // namespace sparsescope
