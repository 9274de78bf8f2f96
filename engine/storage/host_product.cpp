#include "engine/storage/host_product.hpp"

#include <numeric>

namespace sparsescope {
namespace {

enum class Instructions { baseline, avx2, avx512 };

#ifdef __x86_64__
Instructions best_instructions() {
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
        return Instructions::avx512;
    }
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? Instructions::avx2
                                                                           : Instructions::baseline;
}

// `flatten` compiles all of the work anew for each target.
template <class Work>
[[gnu::target("avx512f,avx512vl,avx512dq,fma,popcnt,bmi"), gnu::flatten]] void with_avx512(const Work& work) {
    work();
}

template <class Work>
[[gnu::target("avx2,fma,popcnt,bmi"), gnu::flatten]] void with_avx2(const Work& work) {
    work();
}

template <class Work>
void vectorised(const Work& work) {
    const Instructions best = best_instructions();
    if (best == Instructions::baseline) {
        work();
    } else {
        (best == Instructions::avx512 ? with_avx512<Work> : with_avx2<Work>)(work);
    }
}
#else
Instructions best_instructions() {
    return Instructions::baseline;
}

template <class Work>
void vectorised(const Work& work) {
    work();
}
#endif

/// Rows whose sums stay in the first-level cache while a format goes across them.
constexpr Index tile_rows = 1024;

/// A zero that may be padding takes no part. Choosing the factor, not the product, lets this vectorise.
template <class T>
T unless_zero(T value, T x) {
    return value * (value != T{} ? x : T{});
}

template <class T>
void add_elementwise(T* __restrict y, const T* values, const T* x, Count count) {
    for (Count k = 0; k < count; ++k) {
        y[k] += unless_zero(values[k], x[k]);
    }
}

template <class T>
void add_gathered(T* __restrict y, const T* values, const Index* columns, const T* x, Count count) {
    for (Count k = 0; k < count; ++k) {
        const T factor = x[std::max(columns[k], 0)];
        y[k] += values[k] * (columns[k] != padding_column ? factor : T{});
    }
}

// Each `multiply` does the units in [begin, end): rows, or groups of `rows_in_unit` of them.

template <class View>
Index rows_in_unit([[maybe_unused]] const View& a) {
    if constexpr (requires { a.height; }) {
        return a.height;
    } else {
        return requires { a.masks; } ? packed::lanes : 1;
    }
}

template <class T>
void multiply(const CsrView<T>& a, const T* x, T* y, Index begin, Index end) {
    multiply_rows(a, x, begin, end, [y](Index i, T sum) { y[i] = sum; });
}

template <class T>
void add_entries(const CooView<T> a, const T* x, T* y, Index begin, Index end) {
    const Index last = first_at_least(a.row_of, 0, a.nnz, end);
    for (Index k = first_at_least(a.row_of, 0, a.nnz, begin); k < last; ++k) {
        y[a.row_of[k]] += a.values[k] * x[a.columns[k]];
    }
}

template <class T>
void multiply(const CooView<T>& a, const T* x, T* y, Index begin, Index end) {
    std::fill(y + begin, y + end, T{});
    add_entries(a, x, y, begin, end);
}

template <class T>
void multiply(const DiaView<T>& a, const T* x, T* y, Index begin, Index end) {
    std::fill(y + begin, y + end, T{});
    // Row i takes slot i + shift of the diagonal, and column i + offset.
    const auto add_diagonal = [&](const T* diagonal, Count offset, Count shift) {
        const Count first = std::max<Count>(begin, -offset);
        if (const Count last = std::min<Count>(end, a.cols - offset); first < last) {
            add_elementwise(y + first, diagonal + (first + shift), x + (first + offset), last - first);
        }
    };
    for (Index d = 0; d < a.count; ++d) {
        add_diagonal(a.values + Count{d} * a.rows, a.offsets[d], 0);
        if (a.mirrored && a.offsets[d] > 0) {
            add_diagonal(a.values + Count{d} * a.rows, -a.offsets[d], -a.offsets[d]);
        }
    }
}

template <class T>
void multiply(const EllView<T>& a, const T* x, T* y, Index begin, Index end) {
    std::fill(y + begin, y + end, T{});
    const Index width =
        a.row_length != nullptr ? *std::max_element(a.row_length + begin, a.row_length + end) : a.width;
    for (Count k = 0; k < width; ++k) {
        add_gathered(y + begin, a.values + k * a.rows + begin, a.columns + k * a.rows + begin, x,
                     end - begin);
    }
}

template <class T>
void multiply(const HybView<T>& a, const T* x, T* y, Index begin, Index end) {
    multiply(a.head, x, y, begin, end);
    add_entries(a.tail, x, y, begin, end);
}

template <class T>
void multiply(const DenseView<T>& a, const T* x, T* __restrict y, Index begin, Index end) {
    std::fill(y + begin, y + end, T{});
    for (Count j = 0; j < a.cols; ++j) {
        const T factor = x[j];
        const T* const column = a.values + j * a.rows;
        for (Index i = begin; i < end; ++i) {
            y[i] += unless_zero(column[i], factor);
        }
    }
}

template <class T>
void multiply(const SellView<T>& a, const T* x, T* y, Index begin, Index end) {
    std::vector<T> sums(a.height);
    for (Index slice = begin; slice < end; ++slice) {
        std::ranges::fill(sums, T{});
        for (Index slot = a.slice_start[slice]; slot < a.slice_start[slice + 1]; slot += a.height) {
            add_gathered(sums.data(), a.values + slot, a.columns + slot, x, a.height);
        }
        for (Index lane = 0; lane < std::min(a.height, a.rows - slice * a.height); ++lane) {
            y[a.row_on(slice * a.height + lane)] = sums[lane];
        }
    }
}

template <class T>
void multiply_carefully(const BsrView<T>& a, const T* x, T* y, Index block_row) {
    for (Index i = block_row * a.height; i < a.rows && i / a.height == block_row; ++i) {
        T sum{};
        a.walk(i, [&](Index /*i*/, Index j, T value, Count /*slot*/) { sum += unless_zero(value, x[j]); });
        y[i] = sum;
    }
}

template <Index size, class T>
void sum_square_blocks(const BsrView<T>& a, const T* x, T* y, Index first, Index last) {
    std::array<std::array<T, size>, size> sums{};
    for (Index block = first; block < last; ++block) {
        const T* const values = a.values + Count{block} * size * size;
        const T* const factors = x + Count{a.block_column[block]} * size;
        for (Index r = 0; r < size; ++r) {
            for (Index c = 0; c < size; ++c) {
                sums[r][c] += values[r * size + c] * factors[c];
            }
        }
    }
    for (Index r = 0; r < size; ++r) {
        y[r] = std::accumulate(sums[r].begin(), sums[r].end(), T{});
    }
}

/// Four rows at a time share each load of x, and their sums do not wait for one another.
template <class T>
void sum_any_blocks(const BsrView<T>& a, const T* x, T* y, Index first, Index last) {
    const Count down = a.column_major ? 1 : a.width;
    const Count across = a.column_major ? a.height : 1;
    const auto sum_rows = [&]<Index count>(Index top, std::integral_constant<Index, count>) {
        std::array<T, count> sums{};
        for (Index block = first; block < last; ++block) {
            const T* const values = a.values + a.slot_at(block, top, 0);
            const T* const factors = x + Count{a.block_column[block]} * a.width;
            for (Index c = 0; c < a.width; ++c) {
                for (Index r = 0; r < count; ++r) {
                    sums[r] += values[r * down + c * across] * factors[c];
                }
            }
        }
        std::ranges::copy(sums, y + top);
    };
    Index top = 0;
    for (; top + 4 <= a.height; top += 4) {
        sum_rows(top, std::integral_constant<Index, 4>());
    }
    for (; top < a.height; ++top) {
        sum_rows(top, std::integral_constant<Index, 1>());
    }
}

/// Multiplies the padding too, and does a block row again if that may have mattered.
template <class T>
void multiply(const BsrView<T>& a, const T* x, T* y, Index begin, Index end) {
    const Index square = a.height == a.width && !a.column_major ? a.height : 0;
    const Index whole_rows = a.rows / a.height;
    const Index whole_cols = a.cols / a.width;
    for (Index block_row = begin; block_row < end; ++block_row) {
        const Index first = a.block_start[block_row];
        const Index last = a.block_start[block_row + 1];
        T* const sums = y + Count{block_row} * a.height;
        const bool overhangs =
            block_row >= whole_rows || (last > first && a.block_column[last - 1] >= whole_cols);
        switch (overhangs ? -1 : square) {
        case -1:
            break;
        case 2:
            sum_square_blocks<2>(a, x, sums, first, last);
            break;
        case 3:
            sum_square_blocks<3>(a, x, sums, first, last);
            break;
        case 4:
            sum_square_blocks<4>(a, x, sums, first, last);
            break;
        default:
            sum_any_blocks(a, x, sums, first, last);
        }
        if (overhangs || !std::all_of(sums, sums + a.height, [](T sum) { return is_finite(sum); })) {
            multiply_carefully(a, x, y, block_row);
        }
    }
}

template <class T>
void multiply_slice(const PackedView<T>& a, const T* x, T* y, Index number) {
    using namespace packed;
    const Slice slice = a.slices[number];
    const Index top = number * lanes;
    const Mask* mask = a.masks + slice.first_mask;
    const T* value = a.values + slice.first_value;
    const Near* near = a.near + slice.first_near;
    const Index* wide = a.wide + slice.first_wide;
    std::array<T, lanes> sums{};
    const auto take_step = [&](const auto& next_column) {
        for (Mask left = *mask++; left != 0; left &= left - 1) {
            const int lane = std::countr_zero(left);
            sums[lane] += *value++ * x[next_column(top + lane)];
        }
    };
    for (Index step = 0; step < slice.strips; ++step, ++wide) {
        if (*mask != ~Mask{0}) {
            take_step([&](Index i) { return i + *wide; });
            continue;
        }
        const T* const factors = x + (top + *wide);
        for (Index lane = 0; lane < lanes; ++lane) {
            sums[lane] += value[lane] * factors[lane];
        }
        value += lanes;
        ++mask;
    }
    for (Index step = 0; step < slice.nears(); ++step) {
        take_step([&](Index i) { return i + *near++; });
    }
    for (Index step = 0; step < slice.fars(); ++step) {
        take_step([&](Index /*i*/) { return *wide++; });
    }
    for (Mask left = slice.long_lanes; left != 0; left &= left - 1) {
        T sum{};
        a.walk(top + std::countr_zero(left),
               [&](Index /*i*/, Index j, T entry, Count /*slot*/) { sum += entry * x[j]; });
        sums[std::countr_zero(left)] = sum;
    }
    std::copy_n(sums.begin(), std::min(lanes, a.rows - top), y + top);
}

template <class T>
void multiply(const PackedView<T>& a, const T* x, T* y, Index begin, Index end) {
    for (Index slice = begin; slice < end; ++slice) {
        multiply_slice(a, x, y, slice);
    }
}

template <class View, class T>
void multiply_in_tiles(const View& a, const T* x, T* y, Index begin, Index end) {
    vectorised([&] {
        for (Count first = begin; first < end; first += tile_rows) {
            multiply(a, x, y, static_cast<Index>(first),
                     static_cast<Index>(std::min<Count>(first + tile_rows, end)));
        }
    });
}

} // namespace

template <class T>
void HostProduct<T>::run(const StoredMatrix<T>& form, const T* x, T* y) {
    const auto in_parallel = [&]<class View>(const View& a) {
        if constexpr (!std::is_same_v<View, CscView<T>>) {
            // Enough work for a thread is about 30,000 slots, however few rows hold them.
            const Index units = divide_up(a.rows, rows_in_unit(a));
            const Count grain = 1 + Count{30'000} * Count{sizeof(T)} * units / (form.set.bytes() + 1);
            parallel_ranges(Ranges(units, static_cast<Index>(
                                              std::clamp<Count>(grain, 64 / rows_in_unit(a) + 1, max_index))),
                            [&](Index begin, Index end) { multiply_in_tiles(a, x, y, begin, end); });
        }
    };
    std::visit(in_parallel, form.view);
}

template <class T>
void HostProduct<T>::run_rows(const DiaView<T>& a, const T* x, T* y, Index begin, Index end) {
    multiply_in_tiles(a, x, y, begin, end);
}

std::string_view vector_instructions() {
    constexpr std::array names{"baseline", "AVX2", "AVX-512"};
    return names[static_cast<std::size_t>(best_instructions())];
}

SPARSESCOPE_INSTANTIATE(HostProduct)

} // namespace sparsescope
