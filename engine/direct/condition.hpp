#pragma once

#include "engine/linalg/factors.hpp"
#include "engine/storage/product.hpp"

namespace sparsescope {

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
