#pragma once

#include "engine/solve/solver.hpp"

namespace sparsescope {

/// Writes the system, PETSc's options for the solve, and a batch script into a folder, which it creates.
/// It refuses one that holds a job, whose script may have been edited. It needs no PETSc. Gives the ways in
/// which that solve differs from ours.
std::vector<std::string> export_for_cluster(Engine& engine, const Matrix& matrix, const SolveRequest& request,
                                            const std::filesystem::path& folder, const Monitor& monitor = {});

} // namespace sparsescope
