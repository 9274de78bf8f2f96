#pragma once

#include "engine/core/scalar.hpp"

#include <string>

namespace sparsescope {

enum class Format { coo, csr, csc, dia, sdia, ell, ellr, sell, sellcs, hyb, bsr, packed, dense };

/// A storage format with its settings.
struct Storage {
    Format format = Format::csr;
    /// BSR's block. Zero stands for the size that suits the matrix; `fit_storage` fills it in.
    Index block_rows = 0;
    Index block_cols = 0;
    /// Sliced ELL's rows per slice. A warp has 32 threads.
    Index slice_height = 32;
    /// SELL-C-σ sorts rows by length within windows of this many.
    Index sort_window = 256;
    /// HYB's entries per row in its ELL part. `fit_storage` fills in a negative one.
    Index ell_width = -1;
    bool column_major = false; ///< Inside a block.

    bool operator==(const Storage&) const = default;
};

/// How large a matrix is in some storage, counted without building it.
struct Footprint {
    Count slot_count = 0; ///< Values held: the entries and the padding.
    Count index_bytes = 0;
    Count mirrored = 0;           ///< Entries that take no slot, since others imply them.
    std::string why_unsuitable{}; ///< Set if the format cannot hold this matrix at all.

    [[nodiscard]] Count value_bytes(ScalarType type) const;
    [[nodiscard]] Count bytes(ScalarType type) const;
};

/// The bytes of so many 32-bit indices.
Count bytes_of_indices(Count indices);

/// The column index of a padding slot in the ELL formats.
inline constexpr Index padding_column = -1;

SPARSESCOPE_PORTABLE constexpr Index divide_up(Index count, Index size) {
    return count / size + (count % size != 0 ? 1 : 0);
}

} // namespace sparsescope
