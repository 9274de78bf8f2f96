#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

Footprint forecast_csc(const Pattern& pattern, const Storage& storage);

/// Each column's entries in turn, and a pointer to where each column starts.
template <class T>
struct CscForm {
    Csr<T> transposed; ///< The compressed columns of A are the compressed rows of its transpose.

    CscForm(const Csr<T>& matrix, const Storage& storage);
    [[nodiscard]] Count bytes() const {
        return bytes_of(transposed.pattern->row_start, transposed.pattern->columns, *transposed.values);
    }
    [[nodiscard]] Triplets<T> entries() const;
    void multiply(const T* x, T* y) const;
};

} // namespace sparsescope
