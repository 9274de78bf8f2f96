#pragma once

#include "engine/operations/solve.hpp"

namespace sparsescope {

struct System {
    Matrix a;
    Vector b;
};

/// Runs one recipe and judges its answer. While the method believes that it has converged and the true
/// residual disagrees, it solves for a correction; that also takes single precision to a double's accuracy.
Answer solve_with_refinement(const System& system, const Recipe& recipe, const SolveRequest& request,
                             Backend& backend, Timings& timings, const Monitor& monitor);

} // namespace sparsescope
