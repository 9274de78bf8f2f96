#pragma once

#include "engine/core/matrix.hpp"

// Checks of an answer, in double precision, against the matrix as it was loaded.
namespace sparsescope {

struct Verdict {
    Vector residual;              ///< b - A x
    double residual_norm = 0;     ///< In the 2-norm.
    double relative_residual = 0; ///< |b - A x| / |b| in the 2-norm; 0 if both are.
    double backward_error = 0;    ///< |b - A x| / (|A| |x| + |b|) in the infinity norm.
};

/// An x that is not finite gets an infinite residual. If x is so large that rounding could hide a residual,
/// that is also taken in twice the precision, and the larger one counts.
Verdict judge(const Matrix& a, const Vector& x, const Vector& b);

/// The verdict on x = 0, which needs no product.
Verdict judge_zero(const Vector& b);

/// |A'r| / (|A| |r|), with A's Frobenius norm. It is zero at a least-squares solution. It is also taken
/// with A's columns scaled to norm 1, so that a small one is not overlooked, and the larger figure counts.
double least_squares_error(const Matrix& a, const Verdict& verdict);

Buffer<double> column_norms(const Matrix& a);

Vector reference_product(const Matrix& a, const Vector& x);

/// The 2-norm, without overflow or underflow on the way.
double norm(const Vector& vector);

} // namespace sparsescope
