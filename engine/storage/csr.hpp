#pragma once

#include "engine/core/matrix.hpp"
#include "engine/storage/space.hpp"

// A view points into a form's arrays, on the host or on the device. Its `walk(line, visit)` calls
// `visit(row, column, value, slot)` for one row's slots, where lines count from 0 to `rows`, and slots give
// the order of storage. A view that is `zero_padded` visits its padding too, as zeros.
namespace sparsescope {

/// The working format itself: each row's entries in turn, and a pointer to where each row starts.
template <class T>
struct CsrView {
    static constexpr bool zero_padded = false;
    Index rows;
    Index cols;
    Index nnz;
    const Index* row_start;
    const Index* columns;
    const T* values;

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index i, const Visit& visit) const {
        for (Index k = row_start[i]; k < row_start[i + 1]; ++k) {
            visit(i, columns[k], values[k], Count{k});
        }
    }

    /// The position of entry (i, j), or `Pattern::absent`.
    [[nodiscard]] SPARSESCOPE_PORTABLE Index find(Index i, Index j) const {
        const Index at = first_at_least(columns, row_start[i], row_start[i + 1], j);
        return at < row_start[i + 1] && columns[at] == j ? at : Pattern::absent;
    }
};

/// The compressed columns of A are the compressed rows of its transpose.
template <class T>
struct CscView {
    CsrView<T> transposed;
};

template <class T>
CsrView<T> view_of(const Csr<T>& a) {
    const Pattern& pattern = *a.pattern;
    return {pattern.rows,           pattern.cols,    pattern.nnz(), pattern.row_start.data(),
            pattern.columns.data(), a.values->data()};
}

/// Calls `take(i, (A x)[i])` for each row i in [begin, end).
template <class T, class Take>
void multiply_rows(const CsrView<T> a, const T* x, Index begin, Index end, const Take& take) {
    for (Index i = begin, k = a.row_start[begin]; i < end; ++i) {
        T sum{};
        for (const Index last = a.row_start[i + 1]; k < last; ++k) {
            sum += a.values[k] * x[a.columns[k]];
        }
        take(i, sum);
    }
}

} // namespace sparsescope
