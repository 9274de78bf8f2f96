#pragma once

#include "engine/storage/csr.hpp"

namespace sparsescope {

/// A row, a column and a value for each entry, sorted by row and then by column.
template <class T>
struct CooView {
    static constexpr bool zero_padded = false;
    Index rows;
    Index cols;
    Index nnz;
    const Index* row_of;
    const Index* columns;
    const T* values;

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index i, const Visit& visit) const {
        for (Index k = first_at_least(row_of, 0, nnz, i); k < nnz && row_of[k] == i; ++k) {
            visit(i, columns[k], values[k], Count{k});
        }
    }
};

} // namespace sparsescope
