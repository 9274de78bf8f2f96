#pragma once

#include "engine/backend/cpu/host_factor.hpp"
#include "engine/solve/iteration.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope {

/// Solves A x = b on the CPU. `x` must be zero. Only LSMR needs `adjoint`.
template <class T>
IterationEnd iterate_on_host(const StoredMatrix<T>& a, const StoredMatrix<T>* adjoint,
                             const HostFactor<T>& preconditioner, Buffer<T> b, Buffer<T>& x,
                             const Iteration& iteration, const std::stop_token& stop);

} // namespace sparsescope
