#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"
#include "engine/solve/methods.hpp"
#include "engine/solve/preconditioning.hpp"

#include <optional>

// What the back ends share about preconditioners.
// An incomplete factorization is held as one matrix. IC(0) has L in its lower triangle.
// The others have L below the diagonal, without its ones, and U in the upper triangle.
namespace sparsescope {

struct FactorSettings {
    Preconditioner kind = Preconditioner::none;
    /// Factors A + shift diag(A). If unset, IC(0) finds the shift that it needs, and the others take none.
    std::optional<double> shift{};
    Index block = 0; ///< The rows of a block, for the kinds that have blocks.
    int degree = 4;  ///< Of the Chebyshev polynomial.

    /// Tells settings apart in a cache.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] bool is_cholesky() const {
        return kind == Preconditioner::ic0 || kind == Preconditioner::block_ic0;
    }
    [[nodiscard]] bool needs_positive_diagonal() const {
        return is_cholesky() || kind == Preconditioner::chebyshev;
    }
    [[nodiscard]] bool has_blocks() const {
        return kind == Preconditioner::block_jacobi || kind == Preconditioner::block_ic0 ||
               kind == Preconditioner::block_ilu0;
    }
    [[nodiscard]] bool is_diagonal() const {
        return kind == Preconditioner::jacobi || kind == Preconditioner::chebyshev;
    }
};

struct FactorReport {
    bool succeeded = true;
    double shift = 0;                     ///< The one that was used, or last tried.
    std::optional<Index> bad_pivot_row{}; ///< Where the first attempt broke down.
    std::string story{};                  ///< What happened, if anything did, with {} for that row.

    [[nodiscard]] std::string message() const;
};

/// Factors with one shift. Returns the row of the first bad pivot, if there is one.
using FactorAttempt = std::function<std::optional<Index>(double shift)>;

/// Checks the diagonal, and then calls `attempt`; for IC(0), with growing shifts until one works.
FactorReport factor_with_shifts(const Matrix& matrix, const FactorSettings& settings,
                                const FactorAttempt& attempt, const Monitor& monitor);

/// Whether a finished diagonal entry of the factor can be divided by.
template <class T>
SPARSESCOPE_PORTABLE bool is_good_pivot(T pivot, bool must_be_positive) {
    return is_finite(pivot) && (must_be_positive ? real_part(pivot) > 0 : pivot != T{});
}

/// The position of each diagonal entry, or `Pattern::absent`.
Buffer<Index> diagonal_positions(const Pattern& pattern);

/// Of degree 0 unless the kind is Chebyshev. Its interval ends above every eigenvalue of D⁻¹ A, which keeps
/// the preconditioner positive definite.
Polynomial fit_polynomial(const Matrix& matrix, const FactorSettings& settings);

/// A ≈ lower × upper. For IC(0), `upper` is left out: it is the conjugate transpose of `lower`.
struct Factors {
    Matrix lower;
    std::optional<Matrix> upper{};
};

Factors split_factors(const Matrix& combined, bool cholesky);

/// The multiplications, additions and divisions of a factorization that drops all outside the pattern.
double incomplete_flops(const Pattern& pattern, bool cholesky);

} // namespace sparsescope
