#pragma once

#include "engine/core/scalar.hpp"
#include "engine/linalg/stop_reason.hpp"

// Krylov methods and preconditioners are written once, and each device compiles them with its own executor.
//
// They are sequences of passes over the vectors. A pass is a small struct with
//   sum_count                  how many real sums it takes over the elements, in double precision;
//   operator()(state, i, sums) the work on element i;
//   finish(state, sums)        scalar work, run once on the totals; only if sum_count is not 0.
// A pass that follows a product is given element i of that product too: operator()(state, i, y, sums).
// Passes do nothing once the state has stopped, so an executor may queue many steps without looking.
namespace sparsescope::krylov {

/// An executor takes steps for about this long before the host looks at the state.
inline constexpr double seconds_between_reports = 0.025;

/// Every scalar that a method carries from pass to pass. On a GPU it stays in device memory. What a pass
/// needs before it can start lies in the first 32 bytes, which the GPU fetches at once.
template <class T>
struct State {
    StopReason outcome = StopReason::running;
    int iteration = 0;
    int limit = 0;
    double target = 0;               ///< The residual norm at which to stop.
    const double* weights = nullptr; ///< The rows' weights in every norm of a residual. Null means ones.

    Wide<T> rho{};
    Wide<T> alpha{};
    Wide<T> beta{};
    Wide<T> omega{};
    bool step_pending = false; ///< The residual already has the last step, and x does not.
    int columns = 0;           ///< GMRES: basis vectors whose share x does not have yet.
    int solved_columns = 0;
    double* history = nullptr; ///< The residual norm after each iteration; room for `limit` of them.

    [[nodiscard]] SPARSESCOPE_PORTABLE bool running() const { return outcome == StopReason::running; }

    /// Element i of a residual, as its norm counts it.
    [[nodiscard]] SPARSESCOPE_PORTABLE Wide<T> weighted(T value, Index i) const {
        const auto wide = scalar_cast<Wide<T>>(value);
        return weights != nullptr ? weights[i] * wide : wide;
    }
    [[nodiscard]] SPARSESCOPE_PORTABLE Wide<T> unweighted(T value, Index i) const {
        const auto wide = scalar_cast<Wide<T>>(value);
        return weights != nullptr ? wide / weights[i] : wide;
    }

    /// Ends an iteration.
    SPARSESCOPE_PORTABLE void record(double residual_norm) {
        if (!is_finite(residual_norm)) {
            outcome = StopReason::not_finite;
            return;
        }
        history[iteration++] = residual_norm;
        if (residual_norm <= target) {
            outcome = StopReason::converged;
        } else if (iteration >= limit) {
            outcome = StopReason::iteration_limit;
        }
    }

    /// Stops the method if the quotient does not exist.
    SPARSESCOPE_PORTABLE Wide<T> divide(Wide<T> numerator, Wide<T> denominator) {
        const Wide<T> quotient = numerator / denominator;
        if (running() && !(is_finite(quotient) && is_finite(denominator))) {
            outcome = denominator == Wide<T>{} ? StopReason::zero_divisor : StopReason::not_finite;
        }
        return quotient;
    }
};

/// The sums that one inner product takes.
template <class T>
inline constexpr int dot_width = is_complex<T> ? 2 : 1;

/// Adds conj(a) b.
template <class T>
SPARSESCOPE_PORTABLE void add_dot(double* sums, T a, T b) {
    const Wide<T> term = scalar_cast<Wide<T>>(conjugate(a)) * scalar_cast<Wide<T>>(b);
    sums[0] += real_part(term);
    if constexpr (is_complex<T>) {
        sums[1] += imaginary_part(term);
    }
}

/// Adds the real part of conj(a) b.
template <class T>
SPARSESCOPE_PORTABLE void add_real_dot(double* sums, T a, T b) {
    sums[0] += real_part(scalar_cast<Wide<T>>(conjugate(a)) * scalar_cast<Wide<T>>(b));
}

template <class T>
SPARSESCOPE_PORTABLE Wide<T> read_dot(const double* sums) {
    return make_scalar<Wide<T>>(sums[0], sums[dot_width<T> - 1]);
}

} // namespace sparsescope::krylov
