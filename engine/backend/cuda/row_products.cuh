#pragma once

#include "engine/backend/cuda/launch.cuh"
#include "engine/storage/form.hpp"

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

/// Takes `steps` steps of one kind, and moves `mask` and `slot` past them.
/// `column_at(step, slot)` gives the column of this lane's entry.
template <int size, class T, class ColumnAt>
__device__ T sum_steps(const PackedView<T>& a, Index steps, Index& mask, Index& slot, unsigned lane,
                       const T* x, const ColumnAt& column_at) {
    T sum{};
    for (Index first = 0; first < steps; first += size) {
        Index column[size];
        T value[size];
#pragma unroll
        for (int k = 0; k < size; ++k) {
            const packed::Mask lanes = first + k < steps ? __ldg(a.masks + mask + first + k) : 0;
            const bool active = packed::has_lane(lanes, lane);
            const Index own = slot + packed::rank_in(lanes, lane);
            value[k] = active ? load_streaming(a.values + own) : T{};
            column[k] = active ? column_at(first + k, own) : padding_column;
            slot += packed::count_lanes(lanes);
        }
#pragma unroll
        for (int k = 0; k < size; ++k) {
            sum += value[k] * (column[k] != padding_column ? x[column[k]] : T{});
        }
    }
    mask += steps;
    return sum;
}

template <class T>
__device__ T row_times(const PackedView<T>& a, Index i, const T* x) {
    const unsigned lane = static_cast<unsigned>(i) % warp_threads;
    const packed::Slice slice = a.slices[static_cast<unsigned>(i) / warp_threads];
    Index mask = slice.first_mask;
    Index slot = slice.first_value;
    T sum = sum_steps<batch<T>>(a, slice.strips, mask, slot, lane, x, [&](Index step, Index /*own*/) {
        return i + __ldg(a.wide + slice.first_wide + step);
    });
    const Index to_near = slice.first_near - slot;
    sum += sum_steps<batch<T>>(a, slice.nears(), mask, slot, lane, x, [&](Index /*step*/, Index own) {
        return i + __ldcs(a.near + (own + to_near));
    });
    const Index to_wide = slice.first_wide + slice.strips - slot;
    sum += sum_steps<batch<T>>(a, slice.fars(), mask, slot, lane, x,
                               [&](Index /*step*/, Index own) { return __ldcs(a.wide + (own + to_wide)); });
    if (packed::has_lane(slice.long_lanes, lane)) {
        const packed::LongRow row = a.long_rows[slice.first_long + packed::rank_in(slice.long_lanes, lane)];
        for (Index piece = 0; piece < row.pieces; ++piece) {
            sum += a.piece_sums[row.first_piece + piece];
        }
    }
    return sum;
}

} // namespace sparsescope::gpu
