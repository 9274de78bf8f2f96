#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/device/cuda/device_scalar.cuh"

namespace sparsescope::gpu {

inline constexpr int warp_threads = 32;
inline constexpr int block_threads = 256;

#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int most_resident_threads = 2048;
#else
inline constexpr int most_resident_threads = 1024; ///< What every multiprocessor holds.
#endif

__device__ inline Count thread_index() {
    return Count{blockIdx.x} * block_threads + threadIdx.x;
}

/// Enqueues a kernel with at least so many threads.
template <class... Parameters, class... Arguments>
void launch(const Context& context, Count threads, void (*kernel)(Parameters...),
            const Arguments&... arguments) {
    if (threads > 0) {
        const auto blocks = static_cast<unsigned>((threads + block_threads - 1) / block_threads);
        kernel<<<blocks, block_threads, 0, context.stream()>>>(arguments...);
        check(cudaGetLastError(), "launching a kernel");
    }
}

} // namespace sparsescope::gpu
