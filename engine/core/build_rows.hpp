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

/// The entries for which `keeps(row, column, value)`.
template <class Keeps>
Matrix select_entries(const Matrix& matrix, const Keeps& keeps) {
    const Pattern& pattern = matrix.pattern();
    return matrix.values().visit([&]<class T>(const Buffer<T>& values) {
        return build_rows<T>(pattern.rows, pattern.cols, [&](Index i, const auto& emit) {
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                if (keeps(i, pattern.columns[k], values[k])) {
                    emit(pattern.columns[k], values[k]);
                }
            }
        });
    });
}

inline Matrix diagonal_matrix(const Vector& diagonal) {
    return diagonal.visit([&]<class T>(const Buffer<T>& values) {
        return build_rows<T>(diagonal.size(), diagonal.size(),
                             [&](Index i, const auto& emit) { emit(i, values[i]); });
    });
}

} // namespace sparsescope
