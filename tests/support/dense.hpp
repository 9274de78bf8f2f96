#pragma once

#include "engine/core/matrix.hpp"

#include <Eigen/Core>

// Dense matrices in complex double, for answers that owe nothing to the engine.
namespace sparsescope::test {

using Dense = Eigen::MatrixXcd;
using Column = Eigen::VectorXcd;

Dense dense(const Matrix& matrix);
Column dense(const Vector& vector);

/// Keeps the entries that are not zero.
Matrix sparse(const Dense& a, bool complex);
Vector toVector(const Column& x, bool complex);

/// Seeded. About `density` of the entries lie within the unit square of the field, and the rest are zero.
Dense randomDense(int rows, int cols, double density, bool complex, unsigned seed);
/// With a diagonal that is just dominant, so that it is well conditioned but takes some iterations.
Dense randomDominant(int size, bool complex, unsigned seed);
Dense randomPositiveDefinite(int size, bool complex, unsigned seed);

Column solveByLu(const Dense& a, const Column& b);
Dense inverseByLu(const Dense& a);
/// For a matrix whose singular values are either zero or above 1e-5 of the largest.
Dense pseudoInverse(const Dense& a);
double smallestEigenvalue(const Dense& hermitian);
/// The least |b - A x| / |b| over x in the span of b, A b, ..., A^(k-1) b.
double leastKrylovResidual(const Dense& a, const Column& b, int k);

/// |a - b| / |b| in the Frobenius norm, or |a| if b is zero; infinite if the sizes differ.
double difference(const Dense& a, const Dense& b);

/// The same pattern, and values that are equal bit for bit.
bool identical(const Matrix& a, const Matrix& b);

} // namespace sparsescope::test
