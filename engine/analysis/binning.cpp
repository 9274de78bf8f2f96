#include "engine/analysis/binning.hpp"

#include "engine/core/parallel.hpp"

#include <cmath>

namespace sparsescope {
namespace {

void count_row_bin(const Pattern& pattern, int bin, BinnedPattern& picture) {
    Index* const counts = picture.counts.data() + Count{bin} * picture.cols.bins();
    // A division for each entry would cost more than the rest. The half keeps rounding away from a bin's
    // edge.
    const double origin = picture.cols.begin - 0.5;
    const double bins_per_column = 1.0 / picture.cols.step;
    const auto count_entries = [&](Index first, Index last) {
        for (Index k = first; k < last; ++k) {
            ++counts[static_cast<int>((pattern.columns[k] - origin) * bins_per_column)];
        }
    };
    const Index begin = picture.rows.first(bin);
    const Index end = picture.rows.first(bin + 1);
    if (picture.cols.begin == 0 && picture.cols.end == pattern.cols) {
        count_entries(pattern.row_start[begin], pattern.row_start[end]);
        return;
    }
    for (Index i = begin; i < end; ++i) {
        count_entries(pattern.lower_bound(i, picture.cols.begin), pattern.lower_bound(i, picture.cols.end));
    }
}

std::pair<Index, Index> row_length_range(const Pattern& pattern, Index begin, Index end) {
    Index shortest = max_index;
    Index longest = 0;
    for (Index i = begin; i < end; ++i) {
        shortest = std::min(shortest, pattern.row_length(i));
        longest = std::max(longest, pattern.row_length(i));
    }
    return {shortest, longest};
}

} // namespace

BinAxis BinAxis::covering(double low, double high, Index size, double least_step) {
    const double step = std::clamp(std::ceil(least_step), 1.0, double{max_index});
    const auto within = [&](double bin) {
        return static_cast<Index>(std::clamp<double>(bin * step, 0, size));
    };
    return {within(std::floor(low / step)), within(std::ceil(high / step)), static_cast<Index>(step)};
}

BinnedPattern bin_pattern(const Pattern& pattern, BinAxis rows, BinAxis cols, const Monitor& monitor) {
    BinnedPattern picture{rows, cols, std::vector<Index>(static_cast<std::size_t>(rows.bins()) * cols.bins()),
                          std::vector<Index>(rows.bins()), std::vector<Index>(rows.bins())};
    if (picture.counts.empty()) {
        return picture;
    }
    parallel_tasks(rows.bins(), [&](int bin) {
        monitor.check();
        count_row_bin(pattern, bin, picture);
        std::tie(picture.shortest_row[bin], picture.longest_row[bin]) =
            row_length_range(pattern, rows.first(bin), rows.first(bin + 1));
    });
    return picture;
}

Histogram row_length_histogram(const Pattern& pattern, int most_bars) {
    if (pattern.rows == 0) {
        return {};
    }
    const auto [shortest, longest] = row_length_range(pattern, 0, pattern.rows);
    const Index width = (longest - shortest) / most_bars + 1;
    Histogram histogram{shortest, width, std::vector<Index>((longest - shortest) / width + 1)};
    for (Index i = 0; i < pattern.rows; ++i) {
        ++histogram.rows[(pattern.row_length(i) - shortest) / width];
    }
    return histogram;
}

} // namespace sparsescope
