#pragma once

#include "engine/operations/engine.hpp"
#include "engine/operations/status.hpp"
#include "engine/solve/plan.hpp"
#include "engine/solve/verdict.hpp"

namespace sparsescope {

struct SolveRequest {
    Recipe recipe{};
    double tolerance = 1e-8;
    int max_iterations = 10000;
    int restart = 30;
    std::optional<double> shift{};
    std::optional<Storage> storage{}; ///< For the products. If unset, the back end picks.
    std::optional<Vector> rhs{};      ///< If unset, A times ones.
    std::optional<Vector> guess{};    ///< If unset, zero.
    Execution execution{};
};

/// One recipe's answer, with the verdict on it.
struct Answer {
    Status status = Status::cancelled;
    Recipe recipe{};
    Vector solution{};
    double relative_residual = 1;
    double backward_error = 1;
    int iterations = 0;
    int restarts = 0; ///< How often the method was started again from the true residual.
    /// The method's own relative residual, before the first iteration and after each.
    std::vector<double> history{};
    FactorReport factor{};
    std::optional<Storage> storage{}; ///< The one that the products used, if there were any.
    std::string why_not_solved{};
};

struct SolveResult : Answer {
    RunRecord run{};
};

Parameters parameters(SolveRequest& request);
/// Apart from the others, since the window takes it from the matrix that is selected.
Parameter storage_parameter(SolveRequest& request);

/// Failing to converge and being cancelled are results. Input that cannot be solved for is refused.
SolveResult solve(Engine& engine, const Matrix& matrix, const SolveRequest& request,
                  const Monitor& monitor = {});

} // namespace sparsescope
