#pragma once

#include "engine/analysis/index_set.hpp"
#include "engine/analysis/shade.hpp"
#include "engine/core/monitor.hpp"

namespace sparsescope {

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

/// A part of a matrix reduced to a picture's size.
struct BinnedPattern {
    BinAxis rows;
    BinAxis cols;
    std::vector<Index> counts{};    ///< Entries in each bin, row by row.
    std::vector<BinShade> shades{}; ///< Likewise, if the subject has shades.

    static BinnedPattern blank(BinAxis rows, BinAxis cols, bool with_shades);

    [[nodiscard]] std::size_t at(int row_bin, int column_bin) const {
        return static_cast<std::size_t>(row_bin) * cols.bins() + column_bin;
    }
    [[nodiscard]] Index count(int row_bin, int column_bin) const { return counts[at(row_bin, column_bin)]; }
};

BinnedPattern bin_pattern(const Pattern& pattern, BinAxis rows, BinAxis cols, const Monitor& monitor = {});
BinnedPattern bin_subject(const Subject& subject, BinAxis rows, BinAxis cols, const Monitor& monitor = {});

/// Calls `take(column, shade)` for the entries at positions [first, last) of row i.
template <class Take>
void for_each_shade(const Subject& subject, Index i, Index first, Index last, std::vector<BinShade>& scratch,
                    const Take& take) {
    scratch.resize(std::max<std::size_t>(scratch.size(), last - first));
    find_shades(subject, i, first, last, scratch.data());
    const Index* const columns = subject.matrix.pattern().columns.data();
    for (Index k = first; k < last; ++k) {
        take(columns[k], scratch[k - first]);
    }
}

/// `rows[b]` rows have a length within [first + b * width, first + (b + 1) * width).
struct Histogram {
    Index first = 0;
    Index width = 1;
    std::vector<Index> rows;
};

Histogram row_length_histogram(const Pattern& pattern, int most_bars);

} // namespace sparsescope
