#include "engine/storage/csc.hpp"

#include <Eigen/SparseCore>

namespace sparsescope {

Footprint forecast_csc(const Pattern& pattern, const Storage& /*storage*/) {
    return {.slot_count = pattern.nnz(), .indices = Count{pattern.nnz()} + pattern.cols + 1};
}

template <class T>
CscForm<T>::CscForm(const Csr<T>& matrix, const Storage& /*storage*/)
    : transposed(transpose(Matrix(matrix.pattern, Vector(*matrix.values))).as<T>()) {}

template <class T>
Triplets<T> CscForm<T>::entries() const {
    const Pattern& pattern = *transposed.pattern;
    return {pattern.cols, pattern.rows, pattern.columns, expand_rows(pattern), *transposed.values};
}

// On one thread: any column may add to any row.
template <class T>
void CscForm<T>::multiply(const T* x, T* y) const {
    using Column = Eigen::Matrix<T, Eigen::Dynamic, 1>;
    const Pattern& pattern = *transposed.pattern;
    const Eigen::Map<const Eigen::SparseMatrix<T>> a(pattern.cols, pattern.rows, pattern.nnz(),
                                                     pattern.row_start.data(), pattern.columns.data(),
                                                     transposed.values->data());
    Eigen::Map<Column>(y, a.rows()).noalias() = a * Eigen::Map<const Column>(x, a.cols());
}

SPARSESCOPE_INSTANTIATE(CscForm)

} // namespace sparsescope
