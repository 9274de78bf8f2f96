#pragma once

#include "engine/backend/cuda/device_krylov.hpp"

namespace sparsescope::gpu {

/// GMRES and COCG as a textbook has them: cuBLAS for the vectors, and the scalars on the host.
template <class T>
struct LibraryKrylov {
    Context& context;
    const DeviceSystem<T>& system;
    /// Returns where M⁻¹ in is: in `out`, or in `in`.
    std::function<const T*(const T* in, T* out)> precondition;
    const Iteration& iteration;
    const std::stop_token& stop;

    [[nodiscard]] IterationEnd run() const;
};

} // namespace sparsescope::gpu
