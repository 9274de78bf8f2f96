#pragma once

#include "engine/core/matrix.hpp"

#include <optional>

// An incomplete factorization is held as one matrix. IC(0) has L in its lower triangle.
// The others have L below the diagonal, without its ones, and U in the upper triangle.
namespace sparsescope {

/// How a matrix becomes two triangles. With `none` it is taken to hold them already.
enum class Elimination { cholesky, lu, none };

/// Whether a finished diagonal entry of the factor can be divided by.
template <class T>
SPARSESCOPE_PORTABLE bool is_good_pivot(T pivot, bool must_be_positive) {
    return is_finite(pivot) && (must_be_positive ? real_part(pivot) > 0 : pivot != T{});
}

/// The position of each diagonal entry, or `Pattern::absent`.
Buffer<Index> diagonal_positions(const Pattern& pattern);

/// A ≈ lower × upper. For IC(0), `upper` is left out: it is the conjugate transpose of `lower`.
struct Factors {
    Matrix lower;
    std::optional<Matrix> upper{};
};

Factors split_factors(const Matrix& combined, bool cholesky);

/// The multiplications, additions and divisions of a factorization that drops all outside the pattern.
double incomplete_flops(const Pattern& pattern, bool cholesky);

} // namespace sparsescope
