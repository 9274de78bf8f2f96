#pragma once

#include "engine/solve/solver.hpp"

namespace sparsescope {

const Answer& worst_of(const std::vector<Answer>& answers);
/// The worst answer, with the largest relative residual and the fewest digits of any.
Answer answer_for_all(const std::vector<Answer>& answers);

/// `engine` and `monitor` must outlive it.
Resources resources_for(Engine& engine, const Matrix& preprocessed, const SolveRequest& request,
                        const Monitor& monitor);
/// For a solve that leaves all else to us.
Resources usual_resources(Engine& engine, const Matrix& matrix, const Execution& execution,
                          const Monitor& monitor);

/// Makes a plan, and tries its solvers until one gives a good answer or proves that there is none.
/// Otherwise, and after a cancel, it keeps the best answer. The request is complete.
SolveResult run_attempts(const Solver& solver, Engine& engine, const Matrix& matrix,
                         const SolveRequest& request, const Monitor& monitor);

} // namespace sparsescope
