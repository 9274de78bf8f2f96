#pragma once

namespace sparsescope {

/// Why an iteration stopped, by its own account. Only the verdict says whether the system is solved.
enum class Outcome {
    running,
    converged,
    iteration_limit,
    cancelled,
    bad_pivot,    ///< The preconditioner could not be built.
    indefinite,   ///< CG met directions of both positive and negative curvature.
    zero_divisor, ///< The recurrence cannot go on.
    not_finite,
};

} // namespace sparsescope
