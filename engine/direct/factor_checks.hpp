#pragma once

#include "engine/linalg/factors.hpp"
#include "engine/storage/product.hpp"

// How good a factorization is: its error, and the condition that it shows.
namespace sparsescope {

struct FactorError {
    double relative = 0;    ///< |A - L U| / |A| in the Frobenius norm.
    bool estimated = false; ///< L U was not formed, but probed with random vectors.
};

/// `most_products` bounds the multiplications that are spent on an exact answer.
FactorError factor_error(const Matrix& a, const Factors& factors, Count most_products = 100'000'000);

/// `difference(z)` is |(A - L U) z| for a z of random signs.
FactorError probe_error(const Matrix& a, const std::function<double(const Vector& z)>& difference);

/// Applies an inverse, or its conjugate transpose.
using InverseProduct = std::function<Vector(const Vector&, Operation)>;

/// |A| |A⁻¹| in the 1-norm, with the second estimated from a few solves (Hager, 1984; Higham, 1988). It is a
/// lower bound, and seldom low by more than a factor of 3. A rectangular A needs its pseudo-inverse.
double estimate_condition(const Matrix& a, const InverseProduct& inverse);

/// The same for the square A with each row divided by its size, which takes the rows' units out of it.
double estimate_row_scaled_condition(const Matrix& a, const InverseProduct& inverse);

/// The inverse of the factors' product, by substitution on the CPU.
InverseProduct inverse_of(const Factors& factors);

} // namespace sparsescope
