#include "engine/device/cuda/kernel_space.cuh"
#include "engine/device/cuda/kernels.hpp"
#include "engine/device/cuda/row_products.cuh"

namespace sparsescope::gpu {
namespace {

template <class T>
__device__ T from_lane_above(T value, int distance) {
    if constexpr (is_complex<T>) {
        return {from_lane_above(value.real(), distance), from_lane_above(value.imag(), distance)};
    } else {
        return __shfl_down_sync(~0U, value, distance);
    }
}

/// The first of each group of `lanes` gets the group's total.
template <class T>
__device__ T sum_over_lanes(T sum, int lanes) {
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        sum += from_lane_above(sum, distance);
    }
    return sum;
}

/// Packed slices wait for memory in several stages, and so need all the warps that fit.
template <class View, class T>
constexpr int wanted_blocks =
    std::is_same_v<View, PackedView<T>> && sizeof(T) <= 8 ? most_resident_threads / block_threads : 0;

template <class View, class T>
__global__ void __launch_bounds__(block_threads, wanted_blocks<View, T>)
    thread_for_each_row(View a, const T* x, T* y) {
    if (const Count line = thread_index(); line < a.rows) {
        y[row_on(a, static_cast<Index>(line))] = row_times(a, static_cast<Index>(line), x);
    }
}

/// The vectors that share one reading of a CSR matrix. More take so many registers that fewer warps fit.
template <class T>
constexpr int csr_tile = sizeof(T) > 8 ? 4 : 8;

/// One row of the product, for the first `Width` vectors or as many as there are.
template <int Width, class T>
__device__ void sum_across(const CsrView<T>& a, unsigned first, unsigned end, unsigned lanes,
                           const Product<T>& p, Count row, bool stores) {
    constexpr int unrolled = Width > 1 ? 1 : 2;
    T sums[Width]{};
#pragma unroll unrolled
    for (unsigned k = first + (threadIdx.x & (lanes - 1)); k < end; k += lanes) {
        const T value = a.values[k];
        const T* const x = p.x + a.columns[k];
#pragma unroll
        for (int v = 0; v < Width; ++v) {
            if (v == 0 || v < p.vectors) {
                sums[v] += value * x[v * p.x_stride];
            }
        }
    }
#pragma unroll
    for (int v = 0; v < Width; ++v) {
        if (v == 0 || v < p.vectors) {
            if (const T total = sum_over_lanes(sums[v], lanes); stores) {
                p.y[v * p.y_stride + row] = total;
            }
        }
    }
}

/// A group of lanes takes a row. A row that is far too long for its group is left to the whole warp.
/// Neighbouring blocks take the same rows for different tiles, so that they find the matrix in the cache.
template <int Width, class T>
__global__ void lanes_for_each_row(CsrView<T> a, int lanes_log2, Product<T> p) {
    const unsigned tiles = Width > 1 ? divide_up(p.vectors, Width) : 1;
    const Index first_vector = blockIdx.x % tiles * Width;
    p.x += first_vector * p.x_stride;
    p.y += first_vector * p.y_stride;
    p.vectors -= first_vector;
    const Count i = (Count{blockIdx.x / tiles} * block_threads + threadIdx.x) >> lanes_log2;
    const unsigned lanes = 1U << lanes_log2;
    const bool leads = i < a.rows && (threadIdx.x & (lanes - 1)) == 0;
    const unsigned first = i < a.rows ? a.row_start[i] : 0;
    const unsigned end = i < a.rows ? a.row_start[i + 1] : 0;
    const bool waits = end - first > (Width > 1 ? 64 : 16) * lanes;
    sum_across<Width>(a, first, waits ? first : end, lanes, p, i, leads && !waits);
    for (unsigned waiting = __ballot_sync(~0U, leads && waits); waiting != 0; waiting &= waiting - 1) {
        const int leader = __ffs(waiting) - 1;
        sum_across<Width>(a, __shfl_sync(~0U, first, leader), __shfl_sync(~0U, end, leader), warp_threads, p,
                          i + (leader >> lanes_log2), threadIdx.x % warp_threads == 0);
    }
}

/// A warp takes a run of entries, sums those of each row by a segmented scan, and adds the sums to y.
template <class T>
__global__ void add_entries(CooView<T> a, const T* x, T* y) {
    const unsigned lane = threadIdx.x % warp_threads;
    const Count first = (thread_index() - lane) * batch<T> + lane;
    Index row[batch<T>];
    T sum[batch<T>];
#pragma unroll
    for (int k = 0; k < batch<T>; ++k) {
        const Count at = first + k * warp_threads;
        row[k] = at < a.nnz ? load_streaming(a.row_of + at) : -1;
        sum[k] = at < a.nnz ? load_streaming(a.values + at) * x[load_streaming(a.columns + at)] : T{};
    }
#pragma unroll
    for (int k = 0; k < batch<T>; ++k) {
        const bool leads = __shfl_up_sync(~0U, row[k], 1) != row[k] || lane == 0;
        const unsigned later_leaders = __ballot_sync(~0U, leads) >> lane >> 1;
        const int followers = later_leaders != 0 ? __ffs(later_leaders) - 1 : warp_threads - 1 - lane;
#pragma unroll
        for (int distance = 1; distance < warp_threads; distance *= 2) {
            const T above = from_lane_above(sum[k], distance);
            sum[k] += distance <= followers ? above : T{};
        }
        if (leads && row[k] >= 0) {
            add_to(y + row[k], sum[k]);
        }
    }
}

/// A group of lanes reads a block row's values in the order that they are stored. It uses a whole number of
/// blocks' worth of lanes, so each lane keeps one place within a block.
template <class T>
__global__ void lanes_for_each_block_row(BsrView<T> a, int lanes_log2, const T* x, T* y) {
    __shared__ alignas(T) char shared[block_threads * sizeof(T)];
    const Index lane = threadIdx.x & ((1 << lanes_log2) - 1);
    T* const sums = reinterpret_cast<T*>(shared) + (threadIdx.x - lane);
    const Count block_row = thread_index() >> lanes_log2;
    const bool within = block_row * a.height < a.rows;
    const Index size = a.height * a.width;
    const Index at_once = (1 << lanes_log2) / size;
    const Index place = lane % size;
    const Index c = a.column_major ? place / a.height : place % a.width;
    const Index end = within && lane < at_once * size ? a.block_start[block_row + 1] : 0;
    T sum{};
    for (Index first = within ? a.block_start[block_row] + lane / size : 0; first < end;
         first += batch<T> * at_once) {
        unsigned column[batch<T>];
        T value[batch<T>];
#pragma unroll
        for (int k = 0; k < batch<T>; ++k) {
            const Index block = first + k * at_once;
            column[k] =
                block < end ? __ldg(a.block_column + block) * static_cast<unsigned>(a.width) + c : ~0U;
            value[k] = block < end ? load_streaming(a.values + (block * size + place)) : T{};
        }
#pragma unroll
        for (int k = 0; k < batch<T>; ++k) {
            sum += unless_zero(value[k], column[k] < static_cast<unsigned>(a.cols) ? x[column[k]] : T{});
        }
    }
    sums[lane] = sum;
    __syncwarp();
    if (const Count i = block_row * a.height + lane; lane < a.height && i < a.rows) {
        T total{};
        for (Index block = 0; block < at_once; ++block) {
            for (Index across = 0; across < a.width; ++across) {
                total += sums[a.slot_at(block, lane, across)];
            }
        }
        y[i] = total;
    }
}

template <class T>
__global__ void warp_for_each_piece(PackedView<T> a, const T* x) {
    if (const Count number = thread_index() / warp_threads; number < a.piece_count) {
        const packed::Piece piece = a.pieces[number];
        const unsigned lane = threadIdx.x % warp_threads;
        const T sum = sum_over_lanes(strided_sum(a.wide + piece.first_wide, a.values + piece.first_value,
                                                 lane, piece.length, warp_threads, x),
                                     warp_threads);
        if (lane == 0) {
            a.piece_sums[number] = sum;
        }
    }
}

template <class T>
__global__ void clear_rows(const std::uint8_t* selected, Index rows, T* y) {
    if (const Count i = thread_index(); i < rows && selected[i] == 0) {
        y[i] = T{};
    }
}

/// A power of two of at least `fewest` lanes, such that each takes about `share` of an average row's slots.
int lanes_log2_for(Count slots, Count rows, Count share, unsigned fewest) {
    const auto wanted = static_cast<unsigned>(
        std::clamp<Count>(slots / (rows * share + 1), std::bit_ceil(fewest), warp_threads));
    return static_cast<int>(std::bit_width(wanted)) - 1;
}

// The plain product with one vector.

template <class View, class T>
void multiply(KernelSpace& space, const View& a, const T* x, T* y) {
    launch(space.context(), a.rows, thread_for_each_row<View, T>, a, x, y);
}

template <class T>
void multiply(KernelSpace& space, const CsrView<T>& a, const T* x, T* y) {
    const int lanes_log2 = lanes_log2_for(a.nnz, a.rows, 3, 2);
    launch(space.context(), Count{a.rows} << lanes_log2, lanes_for_each_row<1, T>, a, lanes_log2,
           Product<T>{x, y});
}

template <class T>
void multiply(KernelSpace& space, const CscView<T>& a, const T* x, T* y) {
    general_product(space, a, Product<T>{x, y});
}

template <class T>
void add_tail(KernelSpace& space, const CooView<T>& a, const T* x, T* y) {
    launch(space.context(), Count{divide_up(a.nnz, batch<T> * warp_threads)} * warp_threads, add_entries<T>,
           a, x, y);
}

template <class T>
void multiply(KernelSpace& space, const CooView<T>& a, const T* x, T* y) {
    space.clear(y, a.rows * Count{sizeof(T)});
    add_tail(space, a, x, y);
}

template <class T>
void multiply(KernelSpace& space, const HybView<T>& a, const T* x, T* y) {
    multiply(space, a.head, x, y);
    add_tail(space, a.tail, x, y);
}

template <class T>
void multiply(KernelSpace& space, const BsrView<T>& a, const T* x, T* y) {
    if (a.height * a.width > warp_threads) {
        general_product(space, a, Product<T>{x, y});
    } else {
        const Count block_rows = divide_up(a.rows, a.height);
        const int lanes_log2 =
            lanes_log2_for(Count{a.block_count} * a.height * a.width, block_rows, 5, a.height * a.width);
        launch(space.context(), block_rows << lanes_log2, lanes_for_each_block_row<T>, a, lanes_log2, x, y);
    }
}

} // namespace

template <class T>
void OwnProducts<T>::run(Context& context, const StoredMatrix<T>& form, const Product<T>& product) {
    if (const auto* csr = std::get_if<CsrView<T>>(&form.view);
        csr != nullptr && product.vectors > 1 && product.operation == Operation::plain && !product.selected) {
        multiply_block(context, *csr, product);
        return;
    }
    KernelSpace space(context);
    if (const auto* slices = std::get_if<PackedView<T>>(&form.view);
        slices != nullptr && is_simple(form, product)) {
        sum_pieces(context, *slices, product.x);
    }
    const auto on_view = [&](const auto& view) {
        if (is_simple(form, product)) {
            multiply(space, native(view), native(product.x), native(product.y));
        } else {
            general_product(space, native(view), native(product));
        }
    };
    std::visit(on_view, form.view);
}

template <class T>
void OwnProducts<T>::multiply_block(const Context& context, const CsrView<T>& a, const Product<T>& product) {
    const int lanes_log2 = lanes_log2_for(a.nnz, a.rows, 6, 1);
    const Count blocks_for_a_tile = divide_up(a.rows, block_threads >> lanes_log2);
    launch(context, blocks_for_a_tile * divide_up(product.vectors, csr_tile<T>) * block_threads,
           lanes_for_each_row<csr_tile<T>, Native<T>>, native(a), lanes_log2, native(product));
}

template <class T>
void OwnProducts<T>::sum_pieces(const Context& context, const PackedView<T>& a, const T* x) {
    launch(context, Count{a.piece_count} * warp_threads, warp_for_each_piece<Native<T>>, native(a),
           native(x));
}

template <class T>
void OwnProducts<T>::clear_unselected(const Context& context, const std::uint8_t* selected, Index rows,
                                      T* y) {
    launch(context, rows, clear_rows<Native<T>>, selected, rows, native(y));
}

SPARSESCOPE_INSTANTIATE(OwnProducts)

} // namespace sparsescope::gpu
