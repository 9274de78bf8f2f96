#pragma once

#include "solver.hpp"

namespace ranks {

/// Sends a verdict on each x, and tells whether all are good. The matrix is read again, since options can
/// make PETSc change it or drop a triangle, and the residual is summed in extended precision.
bool judge(const std::string& matrix_file, const System& system, const Equations& equations,
           const std::vector<Ending>& endings, PetscReal tolerance);

} // namespace ranks
