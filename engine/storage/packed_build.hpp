#pragma once

#include "engine/storage/packed.hpp"

#include <array>

// Builds packed slices in three passes: count for each slice, lay out each slice, and fill each row.
namespace sparsescope::packed {

SPARSESCOPE_PORTABLE inline bool is_near(Index offset) {
    return offset == static_cast<Near>(offset);
}

/// How much of each array a slice takes.
enum Share { mask_share, near_share, wide_share, long_share, piece_share, share_count };

/// Sorts one slice's entries into their kinds, from the pattern alone.
class SliceSurvey {
public:
    /// Calls `take_strip(mask, offset)` for each strip, in ascending offsets.
    template <class TakeStrip>
    SPARSESCOPE_PORTABLE SliceSurvey(const Index* row_start, const Index* columns, Index rows, Index slice,
                                     const TakeStrip& take_strip)
        : first_row_(slice * lanes),
          height_(std::min(Index{lanes}, rows - first_row_)),
          start_(row_start + first_row_),
          columns_(columns) {
        find_long_rows();
        for (Index lane = 0; lane < height_; ++lane) {
            for (Index k = start_[lane]; k < start_[lane + 1] && !has_lane(long_lanes, lane); ++k) {
                ++(is_near(offset_at(lane, k)) ? near_length : far_length)[lane];
            }
        }
        find_strips(take_strip);
    }

    [[nodiscard]] SPARSESCOPE_PORTABLE Index length(Index lane) const {
        return start_[lane + 1] - start_[lane];
    }

    [[nodiscard]] SPARSESCOPE_PORTABLE std::array<Index, share_count> shares() const {
        std::array<Index, share_count> total{strips + longest(near_length) + longest(far_length), 0, strips,
                                             count_lanes(long_lanes), 0};
        for (Index lane = 0; lane < height_; ++lane) {
            const Index in_pieces = has_lane(long_lanes, lane) ? length(lane) : 0;
            total[near_share] += near_length[lane];
            total[wide_share] += far_length[lane] + in_pieces;
            total[piece_share] += count_pieces(in_pieces);
        }
        return total;
    }

    using Lengths = std::array<std::uint8_t, lanes>;

    SPARSESCOPE_PORTABLE static Index longest(const Lengths& lengths) {
        Index most = 0;
        for (const Index one : lengths) {
            most = std::max(most, one);
        }
        return most;
    }

    Mask long_lanes = 0;
    Index strips = 0;
    Lengths near_length{};
    Lengths far_length{};

private:
    static constexpr Index most_steps = 255;
    static constexpr Index fewest_in_strip = 16;

    [[nodiscard]] SPARSESCOPE_PORTABLE Index offset_at(Index lane, Index k) const {
        return columns_[k] - (first_row_ + lane);
    }

    /// A long row fills a warp, and would keep other lanes idle. Where the rows are long and uneven, a warp
    /// for each is faster for all of them. Even ones are likely to be strips.
    SPARSESCOPE_PORTABLE void find_long_rows() {
        Index total = 0;
        Index like_the_last = 0;
        for (Index lane = 0; lane < height_; ++lane) {
            total += length(lane) <= most_steps ? length(lane) : 0;
            like_the_last += lane > 0 && length(lane) == length(lane - 1) ? 1 : 0;
        }
        const Index mean = total / lanes;
        const bool long_and_uneven = mean > 96 && like_the_last < lanes * 3 / 4;
        const Index limit =
            long_and_uneven ? lanes : std::min(Index{most_steps}, std::max(Index{lanes}, mean * 3 / 2));
        for (Index lane = 0; lane < height_; ++lane) {
            long_lanes |= length(lane) > limit ? Mask{1} << lane : 0;
        }
    }

    /// Tries the diagonals of the longest row that is not long.
    template <class TakeStrip>
    SPARSESCOPE_PORTABLE void find_strips(const TakeStrip& take_strip) {
        std::array<Index, lanes> next{};
        Index model = -1;
        for (Index lane = 0; lane < height_; ++lane) {
            const bool is_long = has_lane(long_lanes, lane);
            next[lane] = start_[is_long ? lane + 1 : lane];
            model = !is_long && (model < 0 || length(lane) > length(model)) ? lane : model;
        }
        for (Index k = 0; model >= 0 && k < length(model); ++k) {
            const Index offset = offset_at(model, start_[model] + k);
            const Mask mask = advance_to(offset, next);
            if (count_lanes(mask) >= fewest_in_strip) {
                take_strip(mask, offset);
                ++strips;
                Lengths& left = is_near(offset) ? near_length : far_length;
                for (Index lane = 0; lane < lanes; ++lane) {
                    left[lane] = static_cast<std::uint8_t>(left[lane] - (mask >> lane & 1U));
                }
            }
        }
    }

    /// The lanes that have an entry on this diagonal.
    SPARSESCOPE_PORTABLE Mask advance_to(Index offset, std::array<Index, lanes>& next) const {
        Mask mask = 0;
        for (Index lane = 0; lane < height_; ++lane) {
            Index k = next[lane];
            while (k < start_[lane + 1] && offset_at(lane, k) < offset) {
                ++k;
            }
            const bool found = k < start_[lane + 1] && offset_at(lane, k) == offset;
            mask |= found ? Mask{1} << lane : 0;
            next[lane] = found ? k + 1 : k;
        }
        return mask;
    }

    Index first_row_;
    Index height_;
    const Index* start_;
    const Index* columns_;
};

/// Where each slice's shares start.
struct Plan {
    Index slice_count;
    std::shared_ptr<Index> starts; ///< `slice_count + 1` for each share.
    std::array<Index, share_count> totals{};

    [[nodiscard]] Count index_bytes() const {
        return slice_count * Count{sizeof(Slice)} + totals[mask_share] * Count{sizeof(Mask)} +
               totals[near_share] * Count{sizeof(Near)} + bytes_of_indices(totals[wide_share]) +
               totals[long_share] * Count{sizeof(LongRow)} + totals[piece_share] * Count{sizeof(Piece)};
    }
};

template <class Where>
Plan make_plan(Where& space, const Index* row_start, const Index* columns, Index rows) {
    const Index count = divide_up(rows, lanes);
    Plan plan{count, space.template scratch<Index>(Count{share_count} * (count + 1))};
    Index* const starts = plan.starts.get();
    const auto count_shares = [=] SPARSESCOPE_PORTABLE(Index slice) {
        const auto shares =
            SliceSurvey(row_start, columns, rows, slice, [](Mask /*mask*/, Index /*offset*/) {}).shares();
        for (Index share = 0; share < share_count; ++share) {
            starts[share * (count + 1) + slice] = shares[share];
        }
    };
    space.for_each(count, count_shares, lanes);
    for (Index share = 0; share < share_count; ++share) {
        plan.totals[share] = space.scan(starts + Count{share} * (count + 1), count);
    }
    return plan;
}

template <class T>
struct Builder {
    CsrView<T> a;
    Slice* slices;
    Mask* masks;
    Near* near;
    Index* wide;
    LongRow* long_rows;
    Piece* pieces;
    T* values;

    /// Writes all but the values and the columns of single entries. `start(share)` is from the plan.
    template <class Start>
    SPARSESCOPE_PORTABLE void lay_out(Index number, const Start& start) const {
        Mask* mask = masks + start(mask_share);
        Index next_wide = start(wide_share);
        Index next_value = a.row_start[Count{number} * lanes];
        Slice slice{start(mask_share), next_value, start(near_share), next_wide, 0, 0, start(long_share), 0};
        const SliceSurvey survey(a.row_start, a.columns, a.rows, number, [&](Mask strip, Index offset) {
            *mask++ = strip;
            wide[next_wide++] = offset;
            next_value += count_lanes(strip);
        });
        next_value += write_masks(survey.near_length, mask);
        const Index far_entries = write_masks(survey.far_length, mask);
        slice.strips = survey.strips;
        slice.jagged_steps =
            SliceSurvey::longest(survey.near_length) + 256 * SliceSurvey::longest(survey.far_length);
        slice.long_lanes = survey.long_lanes;
        slices[number] = slice;

        Piece piece{next_value + far_entries, next_wide + far_entries, 0};
        Index next_piece = start(piece_share);
        for (Index lane = 0; lane < lanes; ++lane) {
            if (has_lane(slice.long_lanes, lane)) {
                long_rows[slice.first_long + rank_in(slice.long_lanes, lane)] = {
                    next_piece, count_pieces(survey.length(lane))};
                for (Index left = survey.length(lane); left > 0; left -= piece.length) {
                    piece = {piece.first_value + piece.length, piece.first_wide + piece.length,
                             std::min(left, piece_length(survey.length(lane)))};
                    pieces[next_piece++] = piece;
                }
            }
        }
    }

    /// Returns the number of entries.
    SPARSESCOPE_PORTABLE static Index write_masks(const SliceSurvey::Lengths& lengths, Mask*& mask) {
        Index entries = 0;
        for (Index step = 0, steps = SliceSurvey::longest(lengths); step < steps; ++step) {
            Mask reaching = 0;
            for (Index lane = 0; lane < lanes; ++lane) {
                reaching |= lengths[lane] > step ? Mask{1} << lane : 0;
            }
            *mask++ = reaching;
            entries += count_lanes(reaching);
        }
        return entries;
    }

    SPARSESCOPE_PORTABLE void fill_row(Index i) const {
        const Slice slice = slices[i / lanes];
        const Index lane = i % lanes;
        if (has_lane(slice.long_lanes, lane)) {
            return;
        }
        const Mask* mask = masks + slice.first_mask;
        Index slot = slice.first_value;
        for (Index step = 0, k = a.row_start[i]; step < slice.strips; ++step, slot += count_lanes(*mask++)) {
            if (has_lane(*mask, lane)) {
                while (a.columns[k] - i != wide[slice.first_wide + step]) {
                    ++k;
                }
                values[slot + rank_in(*mask, lane)] = a.values[k++];
            }
        }
        fill_jagged(slice, i, true, mask, slot);
        fill_jagged(slice, i, false, mask, slot);
    }

    SPARSESCOPE_PORTABLE void fill_jagged(const Slice& slice, Index i, bool near_kind, const Mask*& mask,
                                          Index& slot) const {
        const Index* strip = wide + slice.first_wide;
        const Index* const last_strip = strip + slice.strips;
        const auto is_of_kind = [&](Index offset) {
            while (strip < last_strip && *strip < offset) {
                ++strip;
            }
            return is_near(offset) == near_kind && (strip == last_strip || *strip != offset);
        };
        const Index first = slot;
        for (Index steps = near_kind ? slice.nears() : slice.fars(), k = a.row_start[i]; steps > 0;
             --steps, slot += count_lanes(*mask++)) {
            if (!has_lane(*mask, i % lanes)) {
                continue;
            }
            while (!is_of_kind(a.columns[k] - i)) {
                ++k;
            }
            const Index own = slot + rank_in(*mask, i % lanes);
            if (near_kind) {
                near[slice.first_near + (own - first)] = static_cast<Near>(a.columns[k] - i);
            } else {
                wide[slice.first_wide + slice.strips + (own - first)] = a.columns[k];
            }
            values[own] = a.values[k++];
        }
    }

    /// A slice takes the same range of values as in CSR, which tells whose piece this is.
    SPARSESCOPE_PORTABLE void fill_piece(Index number) const {
        const Piece piece = pieces[number];
        const Index slice_number =
            (first_at_least(a.row_start, 0, a.rows, piece.first_value + 1) - 1) / lanes;
        const Slice slice = slices[slice_number];
        for (Index lane = 0; lane < lanes; ++lane) {
            const LongRow row = has_lane(slice.long_lanes, lane)
                                    ? long_rows[slice.first_long + rank_in(slice.long_lanes, lane)]
                                    : LongRow{0, 0};
            if (number >= row.first_piece && number < row.first_piece + row.pieces) {
                const Index from = a.row_start[slice_number * lanes + lane] +
                                   (piece.first_value - pieces[row.first_piece].first_value);
                for (Index k = 0; k < piece.length; ++k) {
                    wide[piece.first_wide + k] = a.columns[from + k];
                    values[piece.first_value + k] = a.values[from + k];
                }
            }
        }
    }
};

/// An array of records, which is exported as their 32-bit fields.
template <class Record>
Record* records(Space& space, std::string_view name, Count count) {
    return reinterpret_cast<Record*>(
        space.array<Index>(name, count * Count{sizeof(Record)} / Count{sizeof(Index)}));
}

template <class Where, class T>
PackedView<T> build(Where& space, CsrView<T> a) {
    const Plan plan = make_plan(space, a.row_start, a.columns, a.rows);
    const Index count = plan.slice_count;
    const Index piece_count = plan.totals[piece_share];
    const Builder<T> builder{a,
                             records<Slice>(space, "slices", count),
                             space.template array<Mask>("masks", plan.totals[mask_share]),
                             space.template array<Near>("near", plan.totals[near_share]),
                             space.template array<Index>("wide", plan.totals[wide_share]),
                             records<LongRow>(space, "long_rows", plan.totals[long_share]),
                             records<Piece>(space, "pieces", piece_count),
                             space.template array<T>("values", a.nnz)};
    const Index* const starts = plan.starts.get();
    const auto lay_out = [=] SPARSESCOPE_PORTABLE(Index slice) {
        builder.lay_out(slice, [&](Index share) { return starts[share * (count + 1) + slice]; });
    };
    space.for_each(count, lay_out, lanes);
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) { builder.fill_row(i); });
    space.for_each(piece_count, [=] SPARSESCOPE_PORTABLE(Index piece) { builder.fill_piece(piece); }, lanes);
    space.built.workspace = space.template scratch<T>(piece_count);
    return {a.rows,
            a.cols,
            piece_count,
            builder.slices,
            builder.masks,
            builder.near,
            builder.wide,
            builder.long_rows,
            builder.pieces,
            builder.values,
            static_cast<T*>(space.built.workspace.get())};
}

} // namespace sparsescope::packed
