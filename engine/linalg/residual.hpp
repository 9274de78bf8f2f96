#pragma once

#include "engine/core/matrix.hpp"

// Products and norms in double precision, which share no kernel with the back ends that they check.
namespace sparsescope {

/// Both are infinite if a value is not finite.
struct Norms {
    double two = 0;
    double largest = 0;

    static Norms of(std::span<const double> values);
    static Norms of(std::span<const Complex> values);
    static Norms of(const Vector& vector);
    /// Of two vectors, one after the other.
    static Norms join(Norms a, Norms b);
};

/// The 2-norm, without overflow or underflow on the way.
double norm(const Vector& vector);

Buffer<double> column_norms(const Matrix& a);

Vector reference_product(const Matrix& a, const Vector& x);

/// b - A x
Vector residual_of(const Matrix& a, const Vector& x, const Vector& b);

/// The same, summed in twice the precision.
Vector exact_residual_of(const Matrix& a, const Vector& x, const Vector& b);

/// A'r, for a residual r of norm 1, and how near that is to zero.
struct Gradient {
    double norm = 0;
    /// |A'r| / (|A| |r|), with A's Frobenius norm. It is zero at a least-squares solution. It is also taken
    /// with A's columns scaled to norm 1, so that a small one is not overlooked, and the larger figure
    /// counts.
    double least_squares_error = 0;
};

Gradient gradient_of(const Matrix& a, const Vector& residual);

} // namespace sparsescope
