#include "engine/backend/cuda/kernels.hpp"
#include "engine/backend/cuda/sell_row.cuh"
#include "engine/solve/incomplete.hpp"

namespace sparsescope::gpu {
namespace {

constexpr int block_threads = 256;

__device__ unsigned thread_index() {
    return blockIdx.x * block_threads + threadIdx.x;
}

template <class... Parameters, class... Arguments>
void launch(const Context& context, Count threads, void (*kernel)(Parameters...),
            const Arguments&... arguments) {
    if (threads > 0) {
        const auto blocks = static_cast<unsigned>((threads + block_threads - 1) / block_threads);
        kernel<<<blocks, block_threads, 0, context.stream()>>>(arguments...);
        check(cudaGetLastError(), "launching a kernel");
    }
}

template <class T>
CsrView<Native<T>> native(const CsrView<T>& a) {
    return {a.rows, a.row_start, a.columns, gpu::native(a.values)};
}

template <class T>
__global__ void multiply_ell(EllView<T> a, const T* x, T* y) {
    if (const Count i = thread_index(); i < a.rows) {
        const Index length = a.row_length[i];
        T sum{};
#pragma unroll 4
        for (Index k = 0; k < length; ++k) {
            const Count slot = Count{k} * a.rows + i;
            sum += load_streaming(a.values + slot) * x[load_streaming(a.columns + slot)];
        }
        y[i] = sum;
    }
}

template <class T>
__global__ void multiply_sell(SellView<T> a, const T* x, T* y) {
    if (const Count i = thread_index(); i < a.rows) {
        y[i] = sell_row_times(a, a.height, thread_index(), x);
    }
}

template <class T>
__global__ void multiply_bsr(Index rows, BsrView<T> a, const T* x, T* y) {
    if (const Count i = thread_index(); i < rows) {
        y[i] = a.row_times(static_cast<Index>(i), x);
    }
}

template <class T>
__global__ void fill_sell(CsrView<T> csr, SellView<T> sell) {
    const Count i = thread_index();
    const Count slice = i / sell.height;
    if (slice >= divide_up(csr.rows, sell.height)) {
        return;
    }
    Index k = i < csr.rows ? csr.row_start[i] : 0;
    const Index row_end = i < csr.rows ? csr.row_start[i + 1] : 0;
    for (Count slot = sell.slice_start[slice] + i % sell.height; slot < sell.slice_start[slice + 1];
         slot += sell.height) {
        const bool stored = k < row_end;
        sell.columns[slot] = stored ? csr.columns[k] : padding_column;
        sell.values[slot] = stored ? csr.values[k++] : T{};
    }
}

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
void Kernels<T>::multiply(const Context& context, const EllView<T>& a, const T* x, T* y) {
    const EllView<Native<T>> view{a.rows, a.row_length, a.columns, native(a.values)};
    launch(context, a.rows, multiply_ell<Native<T>>, view, native(x), native(y));
}

template <class T>
void Kernels<T>::multiply(const Context& context, const SellView<T>& a, const T* x, T* y) {
    launch(context, a.rows, multiply_sell<Native<T>>, native(a), native(x), native(y));
}

template <class T>
void Kernels<T>::multiply(const Context& context, Index rows, const BsrView<T>& a, const T* x, T* y) {
    const BsrView<Native<T>> view{a.block_rows, a.block_cols, a.block_start, a.block_column,
                                  native(a.values)};
    launch(context, rows, multiply_bsr<Native<T>>, rows, view, native(x), native(y));
}

template <class T>
void Kernels<T>::fill_slices(const Context& context, const CsrView<T>& csr, const SellView<T>& sell) {
    const Count padded_rows = Count{divide_up(csr.rows, sell.height)} * sell.height;
    launch(context, padded_rows, fill_sell<Native<T>>, native(csr), native(sell));
}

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
