#include "engine/device/cpu/eigen_product.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/triplets.hpp"
#include "engine/linalg/eigen_view.hpp"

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

Matrix eigen_gram(const Matrix& a, Operation operation, Precision precision) {
    double products = 0;
    for (Index i = 0; i < a.rows(); ++i) {
        products += std::pow(a.pattern().row_length(i), 2);
    }
    const auto most = static_cast<Count>(std::min(products, std::pow(a.cols(), 2)));
    require_memory(
        saturating_product(most, 2 * (sizeof(Index) + ScalarType{precision, a.is_complex()}.bytes())),
        "At its fullest, the Gram matrix");
    require_index(most, "entries that the Gram matrix may have");
    const Matrix left = operation == Operation::transpose ? transpose(a) : adjoint(a);
    return dispatch({precision, a.is_complex()}, [&]<class T>() {
        const EigenSparse<T> product = eigen_view(left.as<T>()) * eigen_view(a.as<T>());
        return build_rows<Wide<T>>(a.cols(), a.cols(), [&](Index i, const auto& emit) {
            for (typename EigenSparse<T>::InnerIterator entry(product, i); entry; ++entry) {
                if (entry.value() != T{}) {
                    emit(entry.index(), Wide<T>(entry.value()));
                }
            }
        });
    });
}

} // namespace sparsescope
