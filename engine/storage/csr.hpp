#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

Footprint forecast_csr(const Pattern& pattern, const Storage& storage);

/// The working form itself: each row's entries in turn, and a pointer to where each row starts.
template <class T>
struct CsrForm {
    Csr<T> source;

    CsrForm(const Csr<T>& matrix, const Storage& storage);
    [[nodiscard]] Count bytes() const {
        return bytes_of(source.pattern->row_start, source.pattern->columns, *source.values);
    }
    [[nodiscard]] Triplets<T> entries() const;
    void multiply(const T* x, T* y) const;
};

/// Calls `take(i, (A x)[i])` for each row i in [begin, end).
template <class T, class Take>
void multiply_rows(const Csr<T>& a, const T* x, Index begin, Index end, const Take& take) {
    const Index* const row_start = a.pattern->row_start.data();
    const Index* const columns = a.pattern->columns.data();
    const T* const values = a.values->data();
    for (Index i = begin, k = row_start[begin]; i < end; ++i) {
        T sum{};
        for (const Index last = row_start[i + 1]; k < last; ++k) {
            sum += values[k] * x[columns[k]];
        }
        take(i, sum);
    }
}

} // namespace sparsescope
