#pragma once

#include "engine/petsc/launch.hpp"
#include "engine/petsc/options.hpp"

// What the ranks report, in our own terms.
namespace sparsescope {

/// `options` are those that the ranks were given.
void note_launch(const RanksReport& report, const SolveRequest& request, const Snippet& options,
                 RunRecord& run);

/// Adds the iterations and PETSc's own account. `end` is null if the ranks did not get that far.
void add_launch(Answer& answer, const RanksReport& report, const ColumnEnd* end, const SolveRequest& request,
                const Snippet& options);

/// The status and its reason, for an answer that the verdict does not accept.
std::pair<Status, std::string> explain_ranks(const Answer& answer, double residual,
                                             const RanksReport& report);

} // namespace sparsescope
