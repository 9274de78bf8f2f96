#pragma once

#include "engine/operations/solve.hpp"

namespace sparsescope {

/// Makes a plan, and tries its recipes until one gives a good answer or proves that there is none.
/// Otherwise, and after a cancel, it keeps the best answer. The request has been checked, and has its
/// right-hand sides, and a guess for each or for none.
SolveResult run_attempts(Engine& engine, const Matrix& matrix, const SolveRequest& request,
                         const Monitor& monitor);

} // namespace sparsescope
