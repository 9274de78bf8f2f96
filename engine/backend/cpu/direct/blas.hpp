#pragma once

namespace sparsescope {

/// An old OpenBLAS takes a processor that it does not know for a far slower one. This corrects it, unless
/// OPENBLAS_CORETYPE is set. It changes the environment, so it must come before other threads start.
void choose_blas_kernels();

/// While it lives, BLAS calls from this thread use the engine's thread count. If BLAS has a thread pool of
/// its own, this thread's OpenMP loops run serially meanwhile: the two pools would fight for the cores.
class BlasThreads {
public:
    BlasThreads();
    BlasThreads(const BlasThreads&) = delete;
    BlasThreads& operator=(const BlasThreads&) = delete;
    ~BlasThreads();

private:
    int active_levels_;
};

} // namespace sparsescope
