#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"
#include "engine/solve/methods.hpp"

#include <optional>

// What the back ends share about Jacobi, IC(0) and ILU(0).
// An incomplete factorization is held as new values on A's own pattern. IC(0) has L in the lower triangle.
// ILU(0) has L below the diagonal, without its ones, and U in the upper triangle.
namespace sparsescope {

struct FactorSettings {
    Preconditioner kind = Preconditioner::none;
    /// Factors A + shift diag(A). If unset, IC(0) finds the shift that it needs, and ILU(0) takes none.
    std::optional<double> shift{};

    /// Tells settings apart in a cache.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] bool is_incomplete() const {
        return kind == Preconditioner::ic0 || kind == Preconditioner::ilu0;
    }
};

struct FactorReport {
    bool succeeded = true;
    double shift = 0;                     ///< The one that was used, or last tried.
    std::optional<Index> bad_pivot_row{}; ///< Where the first attempt broke down.
    std::string message{};                ///< What happened, if anything did.
};

/// Factors with one shift. Returns the row of the first bad pivot, if there is one.
using FactorAttempt = std::function<std::optional<Index>(double shift)>;

/// Checks the diagonal, and then calls `attempt`; for IC(0), with growing shifts until one works.
FactorReport factor_with_shifts(const Matrix& matrix, const FactorSettings& settings,
                                const FactorAttempt& attempt, const Monitor& monitor);

/// Whether a finished diagonal entry of the factor can be divided by.
template <class T>
SPARSESCOPE_PORTABLE bool is_good_pivot(T pivot, Preconditioner kind) {
    return is_finite(pivot) && (kind == Preconditioner::ic0 ? real_part(pivot) > 0 : pivot != T{});
}

/// The position of each diagonal entry, or `Pattern::absent`.
Buffer<Index> diagonal_positions(const Pattern& pattern);

/// Jacobi's factor. Returns the first row that has no reciprocal, if there is one.
template <class T>
std::optional<Index> invert_diagonal(const Matrix& matrix, Buffer<T>& inverse);

/// A ≈ lower × upper. For IC(0), `upper` is left out: it is the conjugate transpose of `lower`.
struct Factors {
    Matrix lower;
    std::optional<Matrix> upper{};
};

Factors split_factors(const Matrix& combined, Preconditioner kind);

} // namespace sparsescope
