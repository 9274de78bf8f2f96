#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/pattern.hpp"

namespace sparsescope {

struct RowRange {
    Index begin = 0;
    Index end = 0;

    bool operator==(const RowRange&) const = default;
};

/// Rows or columns [begin, end), cut into bins of `step`. The last bin may be cut short.
struct BinAxis {
    Index begin = 0;
    Index end = 0;
    Index step = 1;

    /// Covers [low, high) of `size` rows or columns. Bins start at multiples of their step, so that a picture
    /// does not shimmer as it is panned.
    static BinAxis covering(double low, double high, Index size, double least_step);

    [[nodiscard]] int bins() const { return static_cast<int>((Count{end} - begin + step - 1) / step); }
    /// The first index of `bin`; `first(bins())` is `end`.
    [[nodiscard]] Index first(int bin) const {
        return static_cast<Index>(std::min<Count>(begin + Count{bin} * step, end));
    }

    bool operator==(const BinAxis&) const = default;
};

/// A part of a pattern reduced to a picture's size.
struct BinnedPattern {
    BinAxis rows;
    BinAxis cols;
    std::vector<Index> counts; ///< Entries in each bin, row by row.
    /// For each bin of rows, the length of its shortest and its longest row, over all columns.
    std::vector<Index> shortest_row;
    std::vector<Index> longest_row;

    [[nodiscard]] Index count(int row_bin, int column_bin) const {
        return counts[static_cast<std::size_t>(row_bin) * cols.bins() + column_bin];
    }
};

BinnedPattern bin_pattern(const Pattern& pattern, BinAxis rows, BinAxis cols, const Monitor& monitor = {});

/// `rows[b]` rows have a length within [first + b * width, first + (b + 1) * width).
struct Histogram {
    Index first = 0;
    Index width = 1;
    std::vector<Index> rows;
};

Histogram row_length_histogram(const Pattern& pattern, int most_bars);

} // namespace sparsescope
