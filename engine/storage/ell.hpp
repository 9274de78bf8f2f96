#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

Footprint forecast_ell(const Pattern& pattern, const Storage& storage);

/// ELLPACK-R: every row padded to the longest, with each row's true length.
/// Entry k of row i is in slot `k * rows + i`, so that neighbouring threads read neighbouring slots.
template <class T>
struct EllForm {
    Index rows;
    Index cols;
    Index width;
    Buffer<Index> row_length;
    Buffer<Index> columns;
    Buffer<T> values;

    EllForm(const Csr<T>& matrix, const Storage& storage);
    [[nodiscard]] Count bytes() const { return bytes_of(row_length, columns, values); }
    [[nodiscard]] Triplets<T> entries() const;
    void multiply(const T* x, T* y) const;
};

} // namespace sparsescope
