#pragma once

#include "engine/storage/product.hpp"

namespace sparsescope {

/// The CPU's peer. Eigen runs the plain product on all threads. It has no mask.
template <class T>
struct EigenProduct {
    static void run(const CsrView<T>& a, const Product<T>& product);
};

/// A'A, or AᵀA if the operation is `transpose`.
Matrix eigen_gram(const Matrix& a, Operation operation, Precision precision);

} // namespace sparsescope
