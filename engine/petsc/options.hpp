#pragma once

#include "engine/solve/snippet.hpp"
#include "engine/solve/solver.hpp"

// Our methods and preconditioners as PETSc's options.
namespace sparsescope {

struct PetscOption {
    std::string name; ///< With its dash.
    std::string value{};
};

/// Refuses what an options file could not hold.
std::vector<PetscOption> parse_petsc_options(std::string_view text);
/// The value of the last option of that name.
std::optional<std::string> petsc_option(std::string_view text, std::string_view name);
/// Whether they name the method or the preconditioner.
bool chooses_solver(std::string_view text);
/// Whether our own name for the preconditioner would be untrue.
bool changes_preconditioner(std::string_view text);
/// Refuses options that contradict the request's tolerance.
void check_petsc_options(const SolveRequest& request);
/// One to a line.
std::string as_options_file(std::string_view text);

/// For a program of the user's own on one process. Nothing in the solver is automatic.
Snippet serial_petsc_options(const SolveRequest& settings);

/// For sparsescope-petsc, where the user's own options override all but the tolerance. It is given the
/// preprocessed system, so the preprocessing is left out. `matrix` and `facts` are null for a file that is
/// not loaded.
Snippet parallel_petsc_options(const SolveRequest& settings, const Matrix* matrix, const Facts* facts);

} // namespace sparsescope
