#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

Footprint forecast_sell(const Pattern& pattern, const Storage& storage);

/// The first slot of each slice, and after them the number of slots.
Buffer<Index> slice_starts(const Pattern& pattern, Index slice_height);

/// Sliced ELL: rows go in slices, each padded only to its own longest row. The last slice has full height.
/// Entry k of row i is in slot `slice_start[i / height] + k * height + i % height`.
template <class T>
struct SellForm {
    Index rows;
    Index cols;
    Index height;
    Buffer<Index> slice_start;
    Buffer<Index> columns;
    Buffer<T> values;

    SellForm(const Csr<T>& matrix, const Storage& storage);
    [[nodiscard]] Count bytes() const { return bytes_of(slice_start, columns, values); }
    [[nodiscard]] Triplets<T> entries() const;
    void multiply(const T* x, T* y) const;
};

} // namespace sparsescope
