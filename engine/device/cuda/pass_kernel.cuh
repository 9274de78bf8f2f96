#pragma once

#include "engine/device/cuda/row_products.cuh"
#include "engine/linalg/state.hpp"

#include <cuda/atomic>

// One kernel runs any Krylov pass: its work on the elements, its sums, and its scalar finish.
namespace sparsescope::gpu {

inline constexpr int pass_threads = 256;
inline constexpr int most_sums = 3;

/// Where the blocks of a pass meet.
struct GridSums {
    double* partial_sums; ///< `most_sums` for each block.
    unsigned* arrivals;   ///< Zero between kernels.
};

/// A product's pass, with the product of its own row in front.
template <class T, class View, class Pass>
struct WithProduct : Pass {
    View matrix;
    const T* multiplicand;
    T* product;

    __device__ void operator()(const krylov::State<T>& state, Index i, double* sums) const {
        const T y = row_times(matrix, i, multiplicand);
        product[i] = y;
        Pass::operator()(state, i, y, sums);
    }
};

/// Leaves the block's totals with thread 0. The order of the additions is fixed.
template <int count>
__device__ void sum_over_block(double (&sums)[count]) {
    constexpr int warps = pass_threads / warp_threads;
    __shared__ double warp_sums[count][warps];
#pragma unroll
    for (int s = 0; s < count; ++s) {
        for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
            sums[s] += __shfl_down_sync(~0U, sums[s], distance);
        }
        if (threadIdx.x % warp_threads == 0) {
            warp_sums[s][threadIdx.x / warp_threads] = sums[s];
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) {
#pragma unroll
        for (int s = 0; s < count; ++s) {
            for (int warp = 1; warp < warps; ++warp) {
                sums[s] += warp_sums[s][warp];
            }
        }
    }
}

/// True for one thread of the last block to arrive, which then holds the grid's totals.
/// That block adds the partial sums in a fixed order, so runs repeat bit for bit.
template <int count>
__device__ bool sum_over_grid(double (&sums)[count], GridSums grid_sums) {
    sum_over_block(sums);
    bool last = false;
    if (threadIdx.x == 0) {
#pragma unroll
        for (int s = 0; s < count; ++s) {
            grid_sums.partial_sums[s * gridDim.x + blockIdx.x] = sums[s];
        }
        // Release our partial sums and acquire all others.
        cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrivals(*grid_sums.arrivals);
        last = arrivals.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
        if (last) {
            arrivals.store(0, cuda::memory_order_relaxed);
        }
    }
    if (__syncthreads_or(last) == 0) {
        return false;
    }
#pragma unroll
    for (int s = 0; s < count; ++s) {
        sums[s] = 0;
        for (unsigned block = threadIdx.x; block < gridDim.x; block += pass_threads) {
            sums[s] += __ldcg(grid_sums.partial_sums + s * gridDim.x + block);
        }
    }
    sum_over_block(sums);
    return threadIdx.x == 0;
}

template <class T, class Pass>
__global__ void __launch_bounds__(pass_threads)
    run_pass(Pass pass, krylov::State<T>* shared_state, Index size, GridSums grid_sums) {
#if __CUDA_ARCH__ >= 900
    // The next pass may be set up while this one runs. It waits here until this one's writes are visible.
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
#endif
    // Only the last block changes the state, and by then every block has its copy.
    krylov::State<T> state = *shared_state;
    if (!state.running()) {
        return;
    }
    static_assert(Pass::sum_count <= most_sums);
    double sums[Pass::sum_count > 0 ? Pass::sum_count : 1] = {};
    for (unsigned i = blockIdx.x * pass_threads + threadIdx.x; i < static_cast<unsigned>(size);
         i += gridDim.x * pass_threads) {
        pass(state, static_cast<Index>(i), sums);
    }
    if constexpr (Pass::sum_count > 0) {
        if (sum_over_grid(sums, grid_sums)) {
            state = *shared_state;
            pass.finish(state, sums);
            *shared_state = state;
        }
    }
}

} // namespace sparsescope::gpu
