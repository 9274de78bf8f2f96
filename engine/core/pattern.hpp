#pragma once

#include "engine/core/buffer.hpp"

#include <algorithm>
#include <span>

namespace sparsescope {

/// Where a matrix has entries, in compressed rows. Columns ascend strictly within a row.
struct Pattern {
    static constexpr Index absent = -1;

    Index rows = 0;
    Index cols = 0;
    Buffer<Index> row_start{0};
    Buffer<Index> columns{};

    [[nodiscard]] Index nnz() const { return row_start.back(); }
    [[nodiscard]] Index row_length(Index i) const { return row_start[i + 1] - row_start[i]; }
    [[nodiscard]] std::span<const Index> row(Index i) const {
        return {columns.data() + row_start[i], columns.data() + row_start[i + 1]};
    }

    /// The position of row i's first entry in column j or beyond; the row's end if there is none.
    [[nodiscard]] Index lower_bound(Index i, Index j) const {
        const std::span<const Index> in_row = row(i);
        return row_start[i] + static_cast<Index>(std::ranges::lower_bound(in_row, j) - in_row.begin());
    }

    /// The position of entry (i, j), or `absent`.
    [[nodiscard]] Index find(Index i, Index j) const {
        const Index at = lower_bound(i, j);
        return at < row_start[i + 1] && columns[at] == j ? at : absent;
    }

    /// The row that holds the entry at `position`.
    [[nodiscard]] Index row_of(Index position) const {
        return static_cast<Index>(std::ranges::upper_bound(row_start, position) - row_start.begin() - 1);
    }

    /// The length of the longest row in [begin, end).
    [[nodiscard]] Index longest_row(Index begin, Index end) const;

    bool operator==(const Pattern&) const = default;
};

/// Turns lengths, held from `starts[1]` on, into the positions where each run starts.
/// Throws MemoryError if their sum passes the index limit.
void lengths_to_starts(Buffer<Index>& starts);

} // namespace sparsescope
