#pragma once

#include "engine/ordering/scaling.hpp"
#include "engine/solve/cost.hpp"
#include "engine/solve/methods.hpp"

#include <vector>

namespace sparsescope {

struct Attempt {
    SolverType solver{};
    std::string why{};                ///< A sentence; empty if the user named the method.
    bool on_cpu = false;              ///< Whichever device was chosen.
    bool may_give_up = false;         ///< When the cost model says that factoring is quicker.
    bool in_double = false;           ///< Whichever precision was chosen.
    std::optional<Scaling> scaling{}; ///< Whichever scaling was chosen.
};

/// What to try in turn, with whatever `wanted` leaves automatic filled in. `kept` is the method of a factor
/// that exists already.
std::vector<Attempt> plan_solve(SolverType wanted, const Facts& facts, CostModel& costs,
                                std::optional<Method> kept = {});

/// The same for PETSc's ranks. If the user's own options name a part of the solver, there is one attempt,
/// which fills in the rest.
std::vector<Attempt> plan_for_ranks(SolverType wanted, const Facts& facts, bool partly_named);

/// Rows that differ by more than this in size are in different units, as far as a method is concerned.
inline constexpr double uneven_rows = 1e6;

/// The scaling without which the solver would overflow, or stall on penalty rows.
Scaling needed_scaling(SolverType solver, const Facts& facts, Precision precision);

/// The direct method that suits the matrix's shape, symmetry and diagonal.
Method usual_factorization(const Facts& facts);

} // namespace sparsescope
