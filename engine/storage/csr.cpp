#include "engine/storage/csr.hpp"

#include "engine/core/parallel.hpp"

namespace sparsescope {

Footprint forecast_csr(const Pattern& pattern, const Storage& /*storage*/) {
    return {.slot_count = pattern.nnz(), .indices = Count{pattern.nnz()} + pattern.rows + 1};
}

template <class T>
CsrForm<T>::CsrForm(const Csr<T>& matrix, const Storage& /*storage*/) : source(matrix) {}

template <class T>
Triplets<T> CsrForm<T>::entries() const {
    const Pattern& pattern = *source.pattern;
    return {pattern.rows, pattern.cols, expand_rows(pattern), pattern.columns, *source.values};
}

template <class T>
void CsrForm<T>::multiply(const T* x, T* y) const {
    parallel_ranges(Ranges(source.pattern->rows), [&](Index begin, Index end) {
        multiply_rows(source, x, begin, end, [y](Index i, T sum) { y[i] = sum; });
    });
}

SPARSESCOPE_INSTANTIATE(CsrForm)

} // namespace sparsescope
