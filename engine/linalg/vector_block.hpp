#pragma once

#include "engine/core/scalar.hpp"

namespace sparsescope {

/// Vectors side by side, in the memory of the host or of a device. It owns nothing.
template <class T>
struct VectorBlock {
    T* values = nullptr;
    Index rows = 0;
    Index cols = 0;
    Index stride = rows;

    [[nodiscard]] T* col(Index k) const { return values + Count{k} * stride; }
    [[nodiscard]] VectorBlock middle_cols(Index first, Index count) const {
        return {col(first), rows, count, stride};
    }
    [[nodiscard]] VectorBlock left_cols(Index count) const { return middle_cols(0, count); }
    [[nodiscard]] VectorBlock middle_rows(Index first, Index count) const {
        return {values + first, count, cols, stride};
    }
    /// With the gaps between the columns.
    [[nodiscard]] Index size() const { return stride * cols; }
    [[nodiscard]] bool empty() const { return rows == 0 || cols == 0; }
};

} // namespace sparsescope
