#pragma once

#include "engine/solve/request.hpp"

namespace sparsescope {

struct SolveContext;

/// A place that can solve a system: the engine's own devices, or PETSc's ranks. Choosing among the answers,
/// and the verdict on them, are the same for both.
class Solver : public Interface {
public:
    /// It runs in other processes. Those can be stopped or die at any time, and their start is no part of a
    /// solve.
    [[nodiscard]] virtual bool is_external() const { return false; }
    [[nodiscard]] virtual Precision precision_for(Precision wanted) const { return wanted; }
    [[nodiscard]] virtual DeviceInfo device(Engine& engine, const Execution& execution) const = 0;
    /// Refuses settings that it cannot honour.
    virtual void check(const SolveRequest& request) const = 0;
    /// What to try in turn.
    virtual std::vector<Attempt> plan(Engine& engine, const SolveRequest& request,
                                      const PreprocessedSystem& system, CostModel& costs,
                                      Timings& timings) const = 0;
    /// Gives an answer for every right-hand side, even after a cancel.
    [[nodiscard]] virtual std::vector<Answer> attempt(const SolveContext& context) const = 0;
};

/// The CPU and the GPU.
const Solver& local_solver();

/// Why only PETSc can run this choice, as a sentence.
std::string why_petsc_only(std::string_view title);

/// A times ones, or times a vector that varies where that would cancel.
std::pair<Vector, RhsOrigin> made_up_rhs(const Matrix& matrix, const Facts& facts);

/// Checks the vectors, and gives the request a right-hand side, and a guess for each or for none.
RhsOrigin complete(SolveRequest& request, const Matrix& matrix, const Facts& facts, IndexOrigin counting);

SolveResult solve_with(const Solver& solver, Engine& engine, const Matrix& matrix,
                       const SolveRequest& request, const Monitor& monitor);

} // namespace sparsescope
