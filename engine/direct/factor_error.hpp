#pragma once

#include "engine/linalg/factors.hpp"
#include <functional>

namespace sparsescope {

struct FactorError {
    double relative = 0;    ///< |A - L U| / |A| in the Frobenius norm.
    bool estimated = false; ///< L U was not formed, but probed with random vectors.
};

/// `most_products` bounds the multiplications that are spent on an exact answer.
FactorError factor_error(const Matrix& a, const Factors& factors, Count most_products = 100'000'000);

/// `difference(z)` is |(A - L U) z| for a z of random signs.
FactorError probe_error(const Matrix& a, const std::function<double(const Vector& z)>& difference);

} // namespace sparsescope
