#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/direct/decompose.hpp"
#include "engine/direct/stepwise.hpp"
#include "engine/storage/dense.hpp"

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

/// A copy of `a`, which is on the device, that cuBLAS works on.
template <class T>
std::unique_ptr<DenseTableau<T>> make_tableau(Context& context, const DenseView<T>& a);

} // namespace sparsescope::gpu
