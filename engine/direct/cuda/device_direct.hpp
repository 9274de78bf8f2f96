#pragma once

#include "engine/direct/decompose.hpp"

// The GPU's direct solvers. Each of these is a Decomposer, and works on a stream of its own.
namespace sparsescope::gpu {

/// Sparse Cholesky, LDL' and LU.
std::shared_ptr<Decomposition> factor_by_cudss(const Matrix& a, const DirectSettings& settings,
                                               const Monitor& monitor);
/// Dense Cholesky, LU and QR.
std::shared_ptr<Decomposition> factor_by_cusolver(const Matrix& a, const DirectSettings& settings,
                                                  const Monitor& monitor);
/// Substitution.
std::shared_ptr<Decomposition> prepare_sweeps(const Matrix& a, const DirectSettings& settings,
                                              const Monitor& monitor);

} // namespace sparsescope::gpu
