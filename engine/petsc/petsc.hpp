#pragma once

#include "engine/solve/solver.hpp"

// All that the rest of the program can ask of PETSc.
namespace sparsescope {

/// PETSc, on MPI ranks.
const Solver& petsc_solver();

/// What it tries in turn. If the user's own options name a part of the solver, there is one attempt, which
/// fills in the rest.
std::vector<Attempt> plan_for_ranks(const SolveRequest& request, const Facts& facts);

// Solves a PETSc binary file on the ranks, without loading it here.

/// All are PETSc binary files, and all but the matrix may be left empty.
struct SystemFiles {
    std::string matrix{};
    std::string rhs{};
    std::string guess{};
    std::string solution{};
    bool keep_unsolved = false; ///< Writes the solution even if it is no good answer.
};

/// Its answers have no solutions, and their verdict is the ranks'.
struct FileSolveResult : SolveResult {
    Count rows = 0;
    Count cols = 0;
    Count nnz = 0;
    bool written = false;
};

/// Whether it is a PETSc binary file that this machine could not hold.
bool is_too_large_to_load(const std::string& path);

FileSolveResult solve_file(const SystemFiles& files, SolveRequest request, const Monitor& monitor = {});

/// Writes the system, PETSc's options for the solve, and a batch script into a folder, which it creates.
/// It refuses one that holds a job, whose script may have been edited. It needs no PETSc. Gives the ways in
/// which that solve differs from ours.
std::vector<std::string> export_for_cluster(Engine& engine, const Matrix& matrix, const SolveRequest& request,
                                            const std::filesystem::path& folder, const Monitor& monitor = {});

} // namespace sparsescope
