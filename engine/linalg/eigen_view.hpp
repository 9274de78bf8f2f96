#pragma once

#include "engine/core/matrix.hpp"

#include <Eigen/SparseCore>

// The checks compute with Eigen, so that they share no kernel with what they check.
namespace sparsescope {

template <class T>
using EigenVector = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class T>
using EigenSparse = Eigen::SparseMatrix<T, Eigen::RowMajor, Index>;

template <class T>
Eigen::Map<const EigenSparse<T>> eigen_view(const Csr<T>& a) {
    const Pattern& pattern = *a.pattern;
    return {pattern.rows,           pattern.cols,    pattern.nnz(), pattern.row_start.data(),
            pattern.columns.data(), a.values->data()};
}

template <class T>
Eigen::Map<const EigenVector<T>> eigen_view(const Buffer<T>& values) {
    return {values.data(), std::ssize(values)};
}

template <class T>
Eigen::Map<EigenVector<T>> eigen_view(Buffer<T>& values) {
    return {values.data(), std::ssize(values)};
}

} // namespace sparsescope
