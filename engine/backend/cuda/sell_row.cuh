#pragma once

#include "engine/backend/cuda/device_scalar.cuh"
#include "engine/backend/cuda/kernels.hpp"

namespace sparsescope::gpu {

template <class T>
SellView<Native<T>> native(const SellView<T>& a) {
    return {a.rows, a.height, a.slice_start, a.columns, native(a.values)};
}

/// Row i of A x. `height` is passed apart so that a constant one turns the divisions into shifts.
template <class T>
__device__ T sell_row_times(const SellView<T>& a, unsigned height, unsigned i, const T* x) {
    // A batch's loads are all in flight before the first is used.
    constexpr unsigned batch = sizeof(T) > 8 ? 4 : 8;
    const unsigned end = a.slice_start[i / height + 1];
    T sum{};
    for (unsigned slot = a.slice_start[i / height] + i % height; slot < end; slot += batch * height) {
        Index columns[batch];
        T values[batch];
#pragma unroll
        for (unsigned k = 0; k < batch; ++k) {
            const bool within = slot + k * height < end;
            columns[k] = within ? load_streaming(a.columns + slot + k * height) : padding_column;
            values[k] = within ? load_streaming(a.values + slot + k * height) : T{};
        }
#pragma unroll
        for (unsigned k = 0; k < batch; ++k) {
            sum += values[k] * (columns[k] != padding_column ? x[columns[k]] : T{});
        }
    }
    return sum;
}

} // namespace sparsescope::gpu
