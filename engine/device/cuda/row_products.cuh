#pragma once

#include "engine/device/cuda/launch.cuh"
#include "engine/storage/stored_matrix.hpp"

// Row i of A x, for one thread. Loads go in batches, so that all of one are in flight before the first is
// used.
namespace sparsescope::gpu {

template <class T>
inline constexpr int batch = sizeof(T) > 8 ? 4 : 8;

template <class T>
__device__ T unless_zero(T value, T x) {
    return value * (value != T{} ? x : T{});
}

/// The slots from `slot` up to `end`, `stride` apart, some of which may be padding.
template <class T>
__device__ T strided_sum(const Index* columns, const T* values, unsigned slot, unsigned end, unsigned stride,
                         const T* x) {
    T sum{};
    for (Count left = Count{end} - slot; left > 0;
         left -= Count{batch<T>} * stride, slot += batch<T> * stride) {
        Index column[batch<T>];
        T value[batch<T>];
#pragma unroll
        for (unsigned k = 0; k < batch<T>; ++k) {
            const bool within = Count{k} * stride < left;
            column[k] = within ? load_streaming(columns + (slot + k * stride)) : padding_column;
            value[k] = within ? load_streaming(values + (slot + k * stride)) : T{};
        }
#pragma unroll
        for (unsigned k = 0; k < batch<T>; ++k) {
            sum += value[k] * (column[k] != padding_column ? x[column[k]] : T{});
        }
    }
    return sum;
}

template <class T>
__device__ T row_times(const EllView<T>& a, Index i, const T* x) {
    return strided_sum(a.columns, a.values, i, a.slots_in(i) * a.rows, a.rows, x);
}

template <class T>
__device__ T row_times(const SellView<T>& a, Index line, const T* x) {
    const unsigned slice = a.height == warp_threads ? line / warp_threads : line / a.height;
    return strided_sum(a.columns, a.values, a.slice_start[slice] + (line - slice * a.height),
                       a.slice_start[slice + 1], a.height, x);
}

template <class T>
__device__ T row_times(const DenseView<T>& a, Index i, const T* x) {
    T sum{};
#pragma unroll 8
    for (Index j = 0; j < a.cols; ++j) {
        sum += unless_zero(load_streaming(a.values + Count{j} * a.rows + i), x[j]);
    }
    return sum;
}

/// A mirrored slot is read a second time by a later row, and should then still be in the cache.
template <bool mirrored, class T>
__device__ T diagonal_sum(const DiaView<T>& a, unsigned i, const T* x) {
    constexpr int step = mirrored ? batch<T> / 2 : batch<T>;
    T sum{};
    for (Index first = 0; first < a.count; first += step) {
        T value[batch<T>];
        T factor[batch<T>];
#pragma unroll
        for (int k = 0; k < step; ++k) {
            const bool within = first + k < a.count;
            const unsigned offset = within ? __ldg(a.offsets + first + k) : 0;
            const unsigned slot = (first + k) * static_cast<unsigned>(a.rows) + i;
            const bool right = within && i + offset < static_cast<unsigned>(a.cols);
            value[k] = !right ? T{} : mirrored ? a.values[slot] : load_streaming(a.values + slot);
            factor[k] = right ? x[i + offset] : T{};
            if constexpr (mirrored) {
                const bool left = offset - 1 < i;
                value[step + k] = left ? a.values[slot - offset] : T{};
                factor[step + k] = left ? x[i - offset] : T{};
            }
        }
#pragma unroll
        for (int k = 0; k < batch<T>; ++k) {
            sum += unless_zero(value[k], factor[k]);
        }
    }
    return sum;
}

template <class T>
__device__ T row_times(const DiaView<T>& a, Index i, const T* x) {
    return a.mirrored ? diagonal_sum<true>(a, i, x) : diagonal_sum<false>(a, i, x);
}

/// One lane's way through a packed slice.
template <class T>
struct PackedLane {
    /// Larger batches take so many registers that fewer warps fit, and were slower.
    static constexpr int step_batch = 3;

    const T* values;
    const packed::Mask* mask;
    unsigned slot;
    packed::Mask bit;
    T sum{};

    /// Takes steps of one kind. `column_at(step, slot)` gives the place in `x` of this lane's entry.
    template <class ColumnAt>
    __device__ void take(Index steps, const T* x, const ColumnAt& column_at) {
#pragma unroll 1
        for (Index first = 0; first < steps; first += step_batch) {
            bool active[step_batch];
            Index column[step_batch];
            T value[step_batch];
#pragma unroll
            for (int k = 0; k < step_batch; ++k) {
                const packed::Mask lanes = first + k < steps ? __ldg(mask + first + k) : 0;
                const unsigned own = slot + __popc(lanes & (bit - 1));
                slot += __popc(lanes);
                active[k] = (lanes & bit) != 0;
                value[k] = active[k] ? load_streaming(values + own) : T{};
                column[k] = active[k] ? column_at(first + k, own) : 0;
            }
#pragma unroll
            for (int k = 0; k < step_batch; ++k) {
                sum += value[k] * (active[k] ? x[column[k]] : T{});
            }
        }
        mask += steps;
    }
};

__device__ inline void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Each batch waits for masks, then columns, then x. Asking for the slice's first 4 KiB at once puts all but
/// one of those waits within the cache.
template <class T>
__device__ void prefetch_slice(const PackedView<T>& a, const packed::Slice& slice, const packed::Slice& next,
                               unsigned lane) {
    constexpr unsigned line = 128;
    if (const unsigned value = slice.first_value + lane * (line / sizeof(T));
        value < static_cast<unsigned>(next.first_value)) {
        prefetch(a.values + value);
    }
    if (const unsigned near = slice.first_near + lane * (line / sizeof(packed::Near));
        near < static_cast<unsigned>(next.first_near) && lane < 12) {
        prefetch(a.near + near);
    }
    if (lane == 0 && slice.first_mask + 8 < next.first_mask) {
        prefetch(a.masks + slice.first_mask + 8);
    }
    if (lane == 0 && slice.first_wide < next.first_wide) {
        prefetch(a.wide + slice.first_wide);
    }
}

template <class T>
__device__ T row_times(const PackedView<T>& a, Index i, const T* x) {
    const unsigned lane = static_cast<unsigned>(i) % warp_threads;
    const unsigned number = static_cast<unsigned>(i) / warp_threads;
    const packed::Slice slice = a.slices[number];
    // What is prefetched is kept like x, so it would push out an x that far columns scatter over.
    if ((i | (warp_threads - 1)) < a.rows - 1 && slice.long_lanes == 0 &&
        slice.fars() <= slice.strips + slice.nears()) {
        prefetch_slice(a, slice, a.slices[number + 1], lane);
    }
    PackedLane<T> way{a.values, a.masks + slice.first_mask, static_cast<unsigned>(slice.first_value),
                      1U << lane};
    way.take(slice.strips, x,
             [&](Index step, unsigned /*own*/) { return i + __ldg(a.wide + slice.first_wide + step); });
    const unsigned to_near = slice.first_near - way.slot;
    way.take(slice.nears(), x,
             [&](Index /*step*/, unsigned own) { return i + __ldcs(a.near + (own + to_near)); });
    const unsigned to_wide = slice.first_wide + slice.strips - way.slot;
    way.take(slice.fars(), x, [&](Index /*step*/, unsigned own) { return __ldcs(a.wide + (own + to_wide)); });
    if (packed::has_lane(slice.long_lanes, lane)) {
        const packed::LongRow row = a.long_rows[slice.first_long + packed::rank_in(slice.long_lanes, lane)];
#pragma unroll 4
        for (Index piece = 0; piece < row.pieces; ++piece) {
            way.sum += a.piece_sums[row.first_piece + piece];
        }
    }
    return way.sum;
}

} // namespace sparsescope::gpu
