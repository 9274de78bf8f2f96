#pragma once

#include "engine/solve/incomplete.hpp"

namespace sparsescope {

struct FactorError {
    double relative = 0;    ///< |A - L U| / |A| in the Frobenius norm.
    bool estimated = false; ///< Forming L U would have cost too much, so it was probed with random vectors.
};

/// The conjugate transpose.
Matrix adjoint(const Matrix& matrix);

/// `most_products` bounds the multiplications that are spent on an exact answer.
FactorError factor_error(const Matrix& a, const Factors& factors, Count most_products = 30'000'000);

} // namespace sparsescope
