#include "engine/storage/coo.hpp"

#include "engine/core/parallel.hpp"

namespace sparsescope {

Footprint forecast_coo(const Pattern& pattern, const Storage& /*storage*/) {
    return {.slot_count = pattern.nnz(), .indices = 2 * Count{pattern.nnz()}};
}

template <class T>
CooForm<T>::CooForm(const Csr<T>& matrix, const Storage& /*storage*/)
    : source(matrix), row(expand_rows(*matrix.pattern)) {}

template <class T>
Triplets<T> CooForm<T>::entries() const {
    return {source.pattern->rows, source.pattern->cols, row, source.pattern->columns, *source.values};
}

template <class T>
void CooForm<T>::multiply(const T* x, T* y) const {
    const Buffer<Index>& column = source.pattern->columns;
    const Buffer<T>& value = *source.values;
    parallel_ranges(Ranges(source.pattern->rows), [&](Index begin, Index end) {
        std::fill(y + begin, y + end, T{});
        const auto last = std::ranges::lower_bound(row, end) - row.begin();
        for (auto k = std::ranges::lower_bound(row, begin) - row.begin(); k < last; ++k) {
            y[row[k]] += value[k] * x[column[k]];
        }
    });
}

SPARSESCOPE_INSTANTIATE(CooForm)

} // namespace sparsescope
