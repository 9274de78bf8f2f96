#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/krylov/iteration.hpp"

#include <stop_token>

namespace sparsescope::gpu {

/// GMRES and COCG as a textbook has them: cuBLAS for the vectors, and the scalars on the host.
template <class T>
struct LibraryKrylov {
    Context& context;
    Index size;
    T* b; ///< It is overwritten.
    T* x; ///< It starts as zero.
    std::function<void(const T* in, T* out)> multiply;
    /// Returns where M⁻¹ in is: in `out`, or in `in`.
    std::function<const T*(const T* in, T* out)> precondition;
    const Iteration& iteration;
    const std::stop_token& stop;

    [[nodiscard]] IterationEnd run() const;
};

} // namespace sparsescope::gpu
