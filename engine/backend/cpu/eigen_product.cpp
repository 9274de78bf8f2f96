#include "engine/backend/cpu/eigen_product.hpp"

#include "engine/solve/eigen_view.hpp"

namespace sparsescope {

template <class T>
void EigenProduct<T>::run(const CsrView<T>& a, const Product<T>& product) {
    using Block = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
    const Eigen::Map<const EigenSparse<T>> matrix(a.rows, a.cols, a.nnz, a.row_start, a.columns, a.values);
    const Eigen::Map<const Block> x(product.x, product.x_stride, product.vectors);
    Eigen::Map<Block> y(product.y, product.y_stride, product.vectors);
    if (product.operation == Operation::plain && product.vectors == 1) {
        y.col(0).noalias() = matrix * x.col(0);
    } else if (product.operation == Operation::plain) {
        y.noalias() = matrix * x;
    } else if (product.operation == Operation::transpose) {
        y.noalias() = matrix.transpose() * x;
    } else {
        y.noalias() = matrix.adjoint() * x;
    }
}

SPARSESCOPE_INSTANTIATE(EigenProduct)

} // namespace sparsescope
