#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

Footprint forecast_coo(const Pattern& pattern, const Storage& storage);

/// A row, a column and a value for each entry, sorted by row and then by column.
template <class T>
struct CooForm {
    Csr<T> source; ///< Supplies the columns and values, which are the same in both formats.
    Buffer<Index> row;

    CooForm(const Csr<T>& matrix, const Storage& storage);
    [[nodiscard]] Count bytes() const { return bytes_of(row, source.pattern->columns, *source.values); }
    [[nodiscard]] Triplets<T> entries() const;
    void multiply(const T* x, T* y) const;
};

} // namespace sparsescope
