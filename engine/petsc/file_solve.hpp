#pragma once

#include "engine/solve/solver.hpp"

// Solves a PETSc binary file on the ranks, without loading it here.
namespace sparsescope {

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

} // namespace sparsescope
