#include "engine/backend/cuda/kernels.hpp"
#include "engine/backend/cuda/launch.cuh"
#include "engine/solve/incomplete.hpp"

namespace sparsescope::gpu {
namespace {

template <class T>
__global__ void shift_diagonal(CsrView<T> a, Real<T> factor, T* shifted) {
    if (const Count i = thread_index(); i < a.rows) {
        for (Index k = a.row_start[i]; k < a.row_start[i + 1]; ++k) {
            shifted[k] = a.columns[k] == i ? a.values[k] * factor : a.values[k];
        }
    }
}

template <class T>
__global__ void lower_to_bad_pivot(CsrView<T> factor, Preconditioner kind, Index* first_row) {
    if (const Count i = thread_index(); i < factor.rows) {
        for (Index k = factor.row_start[i]; k < factor.row_start[i + 1]; ++k) {
            if (factor.columns[k] == i && !is_good_pivot(factor.values[k], kind)) {
                atomicMin(first_row, static_cast<Index>(i));
            }
        }
    }
}

} // namespace

template <class T>
void Kernels<T>::copy_shifted(const Context& context, const CsrView<T>& a, double shift, T* shifted) {
    launch(context, a.rows, shift_diagonal<Native<T>>, native(a), static_cast<Real<T>>(1 + shift),
           native(shifted));
}

template <class T>
void Kernels<T>::find_bad_pivot(const Context& context, const CsrView<T>& factor, Preconditioner kind,
                                Index* first_row) {
    launch(context, factor.rows, lower_to_bad_pivot<Native<T>>, native(factor), kind, first_row);
}

SPARSESCOPE_INSTANTIATE(Kernels)

} // namespace sparsescope::gpu
