#pragma once

#include <limits>

namespace sparsescope {

/// An old OpenBLAS takes a processor that it does not know for a far slower one. This corrects it, unless
/// OPENBLAS_CORETYPE is set. It changes the environment, so it must come before other threads start.
void choose_blas_kernels();

/// While it lives, BLAS uses the engine's thread count, if there are `flops` enough to share. OpenBLAS's own
/// pool and OpenMP's would fight for the cores, since idle threads of both spin. So this thread's OpenMP
/// loops run serially meanwhile, and the pool is stopped afterwards.
class BlasThreads {
public:
    explicit BlasThreads(double flops = std::numeric_limits<double>::infinity());
    BlasThreads(const BlasThreads&) = delete;
    BlasThreads& operator=(const BlasThreads&) = delete;
    ~BlasThreads();

private:
    int active_levels_;
};

} // namespace sparsescope
