#include "engine/storage/sell.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"

namespace sparsescope {
namespace {

Count slots_in_slice(const Pattern& pattern, Index slice, Index height) {
    const Index first = slice * height;
    return Count{height} * pattern.longest_row(first, first + std::min(height, pattern.rows - first));
}

Ranges slice_ranges(Index rows, Index height) {
    return Ranges(divide_up(rows, height), divide_up(Ranges::default_grain, height));
}

} // namespace

Footprint forecast_sell(const Pattern& pattern, const Storage& storage) {
    const Index height = storage.slice_height;
    const auto count_slots = [&](Index begin, Index end) {
        Count slots = 0;
        for (Index slice = begin; slice < end; ++slice) {
            slots += slots_in_slice(pattern, slice, height);
        }
        return slots;
    };
    const Count slots =
        parallel_reduce(slice_ranges(pattern.rows, height), Count{0}, count_slots, std::plus{});
    return {.slot_count = slots, .indices = slots + divide_up(pattern.rows, height) + 1};
}

Buffer<Index> slice_starts(const Pattern& pattern, Index slice_height) {
    const Index slices = divide_up(pattern.rows, slice_height);
    Buffer<Index> starts(Count{slices} + 1);
    parallel_for(slices, [&](Index slice) {
        starts[slice + 1] = require_index(slots_in_slice(pattern, slice, slice_height), "slots");
    });
    lengths_to_starts(starts);
    return starts;
}

template <class T>
SellForm<T>::SellForm(const Csr<T>& matrix, const Storage& storage)
    : rows(matrix.pattern->rows),
      cols(matrix.pattern->cols),
      height(storage.slice_height),
      slice_start(slice_starts(*matrix.pattern, height)),
      columns(slice_start.back(), padding_column),
      values(slice_start.back(), T{}) {
    const Pattern& pattern = *matrix.pattern;
    parallel_for(rows, [&](Index i) {
        Count slot = slice_start[i / height] + i % height;
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k, slot += height) {
            columns[slot] = pattern.columns[k];
            values[slot] = (*matrix.values)[k];
        }
    });
}

template <class T>
Triplets<T> SellForm<T>::entries() const {
    Triplets<T> found{rows, cols};
    for (Index slice = 0; slice < divide_up(rows, height); ++slice) {
        for (Index slot = slice_start[slice]; slot < slice_start[slice + 1]; ++slot) {
            if (columns[slot] != padding_column) {
                found.add(slice * height + slot % height, columns[slot], values[slot]);
            }
        }
    }
    return found;
}

template <class T>
void SellForm<T>::multiply(const T* x, T* y) const {
    parallel_ranges(slice_ranges(rows, height), [&](Index begin, Index end) {
        for (Index slice = begin; slice < end; ++slice) {
            T* const sums = y + Count{slice} * height;
            const Index lanes = std::min(height, rows - slice * height);
            std::fill_n(sums, lanes, T{});
            for (Index slot = slice_start[slice]; slot < slice_start[slice + 1]; slot += height) {
                for (Index lane = 0; lane < lanes; ++lane) {
                    if (const Index column = columns[slot + lane]; column != padding_column) {
                        sums[lane] += values[slot + lane] * x[column];
                    }
                }
            }
        }
    });
}

SPARSESCOPE_INSTANTIATE(SellForm)

} // namespace sparsescope
