#pragma once

#include "engine/storage/csr.hpp"

#include <bit>

// Packed slices: the format that moves the fewest bytes for a matrix of any shape. See docs/storage.md.
//
// Rows go in slices of 32, one for each lane of a warp. A slice is a list of steps. A step has a mask of the
// lanes that take part, and one value for each of them, so there is no padding. Its columns are of one kind:
//   strip  one offset from the row for all its lanes: a piece of a diagonal
//   near   a 16-bit offset from the row for each lane
//   far    a 32-bit column for each lane
// A row that is much longer than its neighbours takes no part. It is cut into pieces, each for a whole warp.
namespace sparsescope {

Footprint forecast_packed(const Matrix& matrix, const Storage& storage);

namespace packed {

inline constexpr Index lanes = 32;

using Mask = std::uint32_t;
using Near = std::int16_t;

/// A warp walks a piece, and then one thread adds a row's pieces. So both grow with the root of its length.
SPARSESCOPE_PORTABLE inline Index piece_length(Index row_length) {
    Index length = 512;
    while (Count{length} * length < Count{8} * row_length) {
        length *= 2;
    }
    return length;
}

SPARSESCOPE_PORTABLE inline Index count_pieces(Index row_length) {
    return divide_up(row_length, piece_length(row_length));
}

SPARSESCOPE_PORTABLE inline Index count_lanes(Mask mask) {
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    return std::popcount(mask);
#endif
}

SPARSESCOPE_PORTABLE inline bool has_lane(Mask mask, Index lane) {
    return (mask >> lane & 1U) != 0;
}

/// How many of the mask's lanes come before this one.
SPARSESCOPE_PORTABLE inline Index rank_in(Mask mask, Index lane) {
    return count_lanes(mask & ((Mask{1} << lane) - 1));
}

struct alignas(16) Slice {
    Index first_mask;
    Index first_value;
    Index first_near;
    Index first_wide; ///< The strips' offsets, then the far columns, then those of the long rows.
    Index strips;
    Index jagged_steps; ///< The near ones, plus 256 times the far ones.
    Index first_long;
    Mask long_lanes;

    [[nodiscard]] SPARSESCOPE_PORTABLE Index nears() const { return jagged_steps & 255; }
    [[nodiscard]] SPARSESCOPE_PORTABLE Index fars() const { return jagged_steps >> 8; }
};

struct alignas(8) LongRow {
    Index first_piece;
    Index pieces;
};

struct Piece {
    Index first_value;
    Index first_wide;
    Index length;
};

} // namespace packed

template <class T>
struct PackedView {
    static constexpr bool zero_padded = false;
    Index rows;
    Index cols;
    Index piece_count;
    const packed::Slice* slices;
    const packed::Mask* masks;
    const packed::Near* near;
    const Index* wide;
    const packed::LongRow* long_rows;
    const packed::Piece* pieces;
    const T* values;
    T* piece_sums; ///< Workspace for the GPU's product.

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index i, const Visit& visit) const {
        const packed::Slice slice = slices[i / packed::lanes];
        const Index lane = i % packed::lanes;
        if (packed::has_lane(slice.long_lanes, lane)) {
            walk_long(i, long_rows[slice.first_long + packed::rank_in(slice.long_lanes, lane)], visit);
            return;
        }
        const packed::Mask* mask = masks + slice.first_mask;
        Index slot = slice.first_value;
        // `column_at` takes the step's number, and the entry's number among those of its kind.
        const auto take_steps = [&](Index steps, const auto& column_at) {
            const Index first = slot;
            for (Index step = 0; step < steps; ++step, slot += packed::count_lanes(*mask++)) {
                if (packed::has_lane(*mask, lane)) {
                    const Index own = slot + packed::rank_in(*mask, lane);
                    visit(i, column_at(step, own - first), values[own], Count{own});
                }
            }
        };
        take_steps(slice.strips,
                   [&](Index step, Index /*entry*/) { return i + wide[slice.first_wide + step]; });
        take_steps(slice.nears(),
                   [&](Index /*step*/, Index entry) { return i + near[slice.first_near + entry]; });
        take_steps(slice.fars(), [&](Index /*step*/, Index entry) {
            return wide[slice.first_wide + slice.strips + entry];
        });
    }

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk_long(Index i, packed::LongRow row, const Visit& visit) const {
        for (Index p = row.first_piece; p < row.first_piece + row.pieces; ++p) {
            const packed::Piece piece = pieces[p];
            for (Index k = 0; k < piece.length; ++k) {
                visit(i, wide[piece.first_wide + k], values[piece.first_value + k],
                      Count{piece.first_value + k});
            }
        }
    }
};

} // namespace sparsescope
