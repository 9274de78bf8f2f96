#include "engine/analysis/binning.hpp"

#include <cmath>

namespace sparsescope {
namespace {

/// The bin of a column, by a product and a shift, since a division for each entry would cost more than the
/// rest. It is exact for 31-bit numbers (Granlund and Montgomery, 1994).
class ColumnBins {
public:
    explicit ColumnBins(BinAxis axis)
        : begin_(axis.begin),
          shift_(31 + static_cast<int>(std::bit_width(static_cast<unsigned>(axis.step - 1)))),
          factor_((std::uint64_t{1} << shift_) / axis.step + 1) {}

    std::size_t operator()(Index column) const {
        return static_cast<unsigned>(column - begin_) * factor_ >> shift_;
    }

private:
    Index begin_;
    int shift_;
    std::uint64_t factor_;
};

/// Calls `take(i, first, last)` with the positions of each row's entries within the columns.
template <class Take>
void for_each_run(const Pattern& pattern, RowRange rows, BinAxis cols, const Take& take) {
    const Index* const columns = pattern.columns.data();
    const auto position = [columns](Index first, Index last, Index column) {
        return static_cast<Index>(std::lower_bound(columns + first, columns + last, column) - columns);
    };
    for (Index i = rows.begin; i < rows.end; ++i) {
        Index first = pattern.row_start[i];
        Index last = pattern.row_start[i + 1];
        if (first == last || columns[first] >= cols.end || columns[last - 1] < cols.begin) {
            continue;
        }
        first = columns[first] < cols.begin ? position(first, last, cols.begin) : first;
        last = columns[last - 1] >= cols.end ? position(first, last, cols.end) : last;
        take(i, first, last);
    }
}

template <class Work>
void for_each_row_bin(const BinnedPattern& picture, const Monitor& monitor, const Work& work) {
    parallel_tasks(picture.counts.empty() ? 0 : picture.rows.bins(), [&](int bin) {
        monitor.check();
        work(RowRange{picture.rows.first(bin), picture.rows.first(bin + 1)}, picture.at(bin, 0));
    });
}

} // namespace

BinAxis BinAxis::covering(double low, double high, Index size, double least_step) {
    const double step = std::clamp(std::ceil(least_step), 1.0, double{max_index});
    const auto within = [&](double bin) {
        return static_cast<Index>(std::clamp<double>(bin * step, 0, size));
    };
    return {within(std::floor(low / step)), within(std::ceil(high / step)), static_cast<Index>(step)};
}

BinnedPattern BinnedPattern::blank(BinAxis rows, BinAxis cols, bool with_shades) {
    const std::size_t size = static_cast<std::size_t>(rows.bins()) * cols.bins();
    return {rows, cols, std::vector<Index>(size), std::vector<BinShade>(with_shades ? size : 0)};
}

BinnedPattern bin_pattern(const Pattern& pattern, BinAxis rows, BinAxis cols, const Monitor& monitor) {
    BinnedPattern picture = BinnedPattern::blank(rows, cols, false);
    for_each_row_bin(picture, monitor, [&](RowRange band, std::size_t offset) {
        const auto count = [bin_of = ColumnBins(cols), columns = pattern.columns.data(),
                            counts = picture.counts.data() + offset](Index /*i*/, Index first, Index last) {
            for (Index k = first; k < last; ++k) {
                ++counts[bin_of(columns[k])];
            }
        };
        if (cols.begin == 0 && cols.end == pattern.cols) {
            count(band.begin, pattern.row_start[band.begin], pattern.row_start[band.end]);
        } else {
            for_each_run(pattern, band, cols, count);
        }
    });
    return picture;
}

BinnedPattern bin_subject(const Subject& subject, BinAxis rows, BinAxis cols, const Monitor& monitor) {
    const Pattern& pattern = subject.matrix.pattern();
    if (!subject.has_shades()) {
        return bin_pattern(pattern, rows, cols, monitor);
    }
    BinnedPattern picture = BinnedPattern::blank(rows, cols, true);
    for_each_row_bin(picture, monitor, [&](RowRange band, std::size_t offset) {
        const auto add = [bin_of = ColumnBins(cols), counts = picture.counts.data() + offset,
                          shades = picture.shades.data() + offset](Index column, BinShade shade) {
            ++counts[bin_of(column)];
            shades[bin_of(column)].add(shade);
        };
        std::vector<BinShade> scratch;
        for_each_run(pattern, band, cols, [&](Index i, Index first, Index last) {
            for_each_shade(subject, i, first, last, scratch, add);
        });
    });
    return picture;
}

Histogram row_length_histogram(const Pattern& pattern, int most_bars) {
    if (pattern.rows == 0) {
        return {};
    }
    Index shortest = max_index;
    Index longest = 0;
    for (Index i = 0; i < pattern.rows; ++i) {
        shortest = std::min(shortest, pattern.row_length(i));
        longest = std::max(longest, pattern.row_length(i));
    }
    const Index width = (longest - shortest) / most_bars + 1;
    Histogram histogram{shortest, width, std::vector<Index>((longest - shortest) / width + 1)};
    for (Index i = 0; i < pattern.rows; ++i) {
        ++histogram.rows[(pattern.row_length(i) - shortest) / width];
    }
    return histogram;
}

} // namespace sparsescope
