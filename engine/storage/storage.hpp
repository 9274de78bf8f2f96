#pragma once

#include "engine/core/scalar.hpp"

namespace sparsescope {

enum class Format { coo, csr, csc, ell, sell, bsr };

/// A storage format with its settings.
struct Storage {
    Format format = Format::csr;
    /// BSR's block. Zero stands for the size that suits the matrix; `fit_storage` fills it in.
    Index block_rows = 0;
    Index block_cols = 0;
    /// Sliced ELL's rows per slice. A warp has 32 threads.
    Index slice_height = 32;

    bool operator==(const Storage&) const = default;
};

/// How large a matrix is in some storage, counted without building it.
struct Footprint {
    Count slot_count = 0; ///< Values held: the entries and the padding.
    Count indices = 0;    ///< 32-bit indices, pointers and lengths held.

    [[nodiscard]] Count index_bytes() const;
    [[nodiscard]] Count value_bytes(ScalarType type) const;
    [[nodiscard]] Count bytes(ScalarType type) const;
};

/// The column index of a padding slot in the ELL formats.
inline constexpr Index padding_column = -1;

SPARSESCOPE_PORTABLE constexpr Index divide_up(Index count, Index size) {
    return count / size + (count % size != 0 ? 1 : 0);
}

} // namespace sparsescope
