#pragma once

#include "engine/core/matrix.hpp"

#include <optional>

// What the back ends share about the preconditioners that have square blocks.
namespace sparsescope {

/// Stores a zero wherever a block that holds an entry, or lies on the diagonal, has none.
Matrix fill_blocks(const Matrix& a, Index block);

/// Grown to whole blocks by ones on the diagonal, and with every diagonal entry stored.
Matrix pad_to_whole_blocks(const Matrix& a, Index block);

/// The blocks on the diagonal: one after another, each column by column. The last is padded as an identity.
template <class T>
struct DiagonalBlocks {
    Index size;
    Index block;
    Buffer<T> values;

    /// Of A + shift diag(A).
    DiagonalBlocks(const Matrix& a, Index rows_in_block, double shift);

    [[nodiscard]] Index count() const;
    /// Factors each block in place, without pivoting, and returns the inverses.
    Buffer<T> invert();
    /// The first row whose diagonal entry cannot be divided by.
    [[nodiscard]] std::optional<Index> first_bad_pivot() const;
    [[nodiscard]] Matrix as_matrix() const;
};

} // namespace sparsescope
