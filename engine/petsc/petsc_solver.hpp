#pragma once

#include "engine/solve/solver.hpp"

namespace sparsescope {

/// PETSc, on MPI ranks.
const Solver& petsc_solver();

/// What it tries in turn. If the user's own options name a part of the solver, there is one attempt, which
/// fills in the rest.
std::vector<Attempt> plan_for_ranks(const SolveRequest& request, const Facts& facts);

} // namespace sparsescope
