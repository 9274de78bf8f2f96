#include "engine/analysis/overview.hpp"

#include "engine/core/random.hpp"

#include <atomic>

namespace sparsescope {
namespace {

using Cell = Overview::Cell;
using Level = Overview::Level;

/// The rows and entries that one picture may read without a level's help.
constexpr Count quick_work = 2'000'000;

int floor_log2(Count size) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max<Count>(size, 1)))) - 1;
}

Index steps_in(Index size, int shift) {
    return static_cast<Index>((Count{size} + (Count{1} << shift) - 1) >> shift);
}

/// A thin side is stretched in a picture, so it keeps at least 256 steps.
Level empty_level(const Pattern& pattern, int shift) {
    return {std::min(shift, floor_log2(pattern.rows / 256)), std::min(shift, floor_log2(pattern.cols / 256))};
}

/// Sums what falls into one band, and hands over the cells in order.
class BandSum {
public:
    explicit BandSum(Index width) : cells_(width) {}

    void add(Index column, Index count, BinShade shade) {
        Cell& cell = cells_[column];
        if (cell.count == 0) {
            touched_.push_back(column);
        }
        cell.count += count;
        cell.shade.add(shade);
    }

    void add_rows(const Subject& subject, const Level& level, Index band) {
        const Pattern& pattern = subject.matrix.pattern();
        const Index begin = band << level.row_shift;
        const auto end =
            static_cast<Index>(std::min<Count>(begin + (Count{1} << level.row_shift), pattern.rows));
        const auto take = [this, shift = level.column_shift](Index column, BinShade shade) {
            add(column >> shift, 1, shade);
        };
        if (subject.has_shades()) {
            for (Index i = begin; i < end; ++i) {
                for_each_shade(subject, i, pattern.row_start[i], pattern.row_start[i + 1], scratch_, take);
            }
            return;
        }
        for (Index k = pattern.row_start[begin], last = pattern.row_start[end]; k < last; ++k) {
            take(pattern.columns[k], {});
        }
    }

    std::vector<Cell> take() {
        std::ranges::sort(touched_);
        std::vector<Cell> band;
        band.reserve(touched_.size());
        for (const Index column : touched_) {
            band.push_back({column, cells_[column].count, cells_[column].shade});
            cells_[column] = {};
        }
        touched_.clear();
        return band;
    }

private:
    std::vector<Cell> cells_;
    std::vector<Index> touched_;
    std::vector<BinShade> scratch_;
};

/// The coarsest shift below which a picture is quick anyway, even over the longest rows.
int useful_shift(const Pattern& pattern) {
    constexpr Index bins_in_view = 512;
    int shift = 1;
    for (; Count{bins_in_view} << shift < pattern.rows; ++shift) {
        const Index height = bins_in_view << shift;
        Count most = 0;
        for (Count i = 0; i < pattern.rows; i += height / 2) {
            most = std::max<Count>(most, pattern.row_start[std::min<Count>(i + height, pattern.rows)] -
                                             pattern.row_start[i]);
        }
        if (height + most > quick_work) {
            break;
        }
    }
    constexpr int widest_band = 20; // A thread keeps one with all its cells.
    return std::max(shift, floor_log2(pattern.cols) - widest_band);
}

/// From the share of entries that open a cell, in some bands at random.
double forecast_bytes(const Subject& subject, const Level& level) {
    constexpr int samples = 64;
    const Pattern& pattern = subject.matrix.pattern();
    const Index bands = steps_in(pattern.rows, level.row_shift);
    BandSum sum(steps_in(pattern.cols, level.column_shift));
    double share = 0;
    for (int sample = 0; sample < samples && pattern.nnz() > 0; ++sample) {
        const auto entry = static_cast<Index>(uniform(0, sample) * pattern.nnz());
        sum.add_rows({.matrix = subject.matrix, .has_odd_values = false}, level,
                     pattern.row_of(entry) >> level.row_shift);
        const std::vector<Cell> cells = sum.take();
        double entries = 0;
        for (const Cell& cell : cells) {
            entries += cell.count;
        }
        share += static_cast<double>(cells.size()) / entries / samples;
    }
    return share * pattern.nnz() * sizeof(Cell) + static_cast<double>(bands * sizeof(std::vector<Cell>));
}

/// False, and stops early, if it would take more than `budget` bytes.
template <class AddBand>
bool fill(Level& level, const Pattern& pattern, Count budget, const Monitor& monitor,
          const AddBand& add_band) {
    const Index bands = steps_in(pattern.rows, level.row_shift);
    level.bands.resize(bands);
    std::atomic<Count> left = budget - level.bytes();
    parallel_ranges(Ranges(bands, 4), [&](Index begin, Index end) {
        BandSum sum(steps_in(pattern.cols, level.column_shift));
        for (Index band = begin; band < end && left >= 0; ++band) {
            monitor.check();
            add_band(sum, band);
            level.bands[band] = sum.take();
            left -= bytes_of(level.bands[band]);
        }
    });
    return left >= 0;
}

bool fill_from(Level& level, const Level& finer, const Pattern& pattern, Count budget,
               const Monitor& monitor) {
    const int merged = level.row_shift - finer.row_shift;
    return fill(level, pattern, budget, monitor, [&](BandSum& sum, Index band) {
        for (Index part = band << merged; part >> merged == band && part < std::ssize(finer.bands); ++part) {
            for (const Cell& cell : finer.bands[part]) {
                sum.add(cell.column >> (level.column_shift - finer.column_shift), cell.count, cell.shade);
            }
        }
    });
}

bool divides(int shift, BinAxis axis) {
    return std::has_single_bit(static_cast<unsigned>(axis.step)) && floor_log2(axis.step) >= shift;
}

} // namespace

Count Overview::Level::bytes() const {
    Count sum = bytes_of(bands);
    for (const std::vector<Cell>& band : bands) {
        sum += bytes_of(band);
    }
    return sum;
}

bool Overview::is_needed(const Pattern& pattern) {
    return Count{pattern.rows} + pattern.nnz() > quick_work;
}

Overview::Overview(Subject subject, const Monitor& monitor) : subject_(std::move(subject)) {
    const Pattern& pattern = subject_.matrix.pattern();
    const Count budget = (bytes_of(pattern.row_start, pattern.columns) +
                          pattern.nnz() * ScalarType{.complex = subject_.matrix.is_complex()}.bytes()) /
                         6;
    const Count for_finest = budget * 3 / 4;
    const int coarsest = floor_log2(std::max(pattern.rows, pattern.cols) / 256);
    for (int shift = useful_shift(pattern); shift <= coarsest; ++shift) {
        Level level = empty_level(pattern, shift);
        const auto add_rows = [&](BandSum& sum, Index band) { sum.add_rows(subject_, level, band); };
        const bool fits = !levels_.empty()
                              ? fill_from(level, levels_.back(), pattern, budget - bytes(), monitor)
                              : forecast_bytes(subject_, level) <= static_cast<double>(for_finest) &&
                                    fill(level, pattern, for_finest, monitor, add_rows);
        if (fits) {
            levels_.push_back(std::move(level));
            ++shift; // A level is also used for the next coarser scale, where four of its cells make a bin.
        }
    }
}

Count Overview::bytes() const {
    Count sum = 0;
    for (const Level& level : levels_) {
        sum += level.bytes();
    }
    return sum;
}

BinnedPattern Overview::bin(BinAxis rows, BinAxis cols, const Monitor& monitor) const {
    const auto level = std::find_if(levels_.rbegin(), levels_.rend(), [&](const Level& candidate) {
        return divides(candidate.row_shift, rows) && divides(candidate.column_shift, cols);
    });
    if (level == levels_.rend() || rows.bins() == 0 || cols.bins() == 0) {
        return bin_subject(subject_, rows, cols, monitor);
    }
    BinnedPattern picture = BinnedPattern::blank(rows, cols, subject_.has_shades());
    const Index first = cols.begin >> level->column_shift;
    const Index last = steps_in(cols.end, level->column_shift);
    const int merged = floor_log2(cols.step) - level->column_shift;
    parallel_tasks(rows.bins(), [&](int bin) {
        Index* const counts = &picture.counts[picture.at(bin, 0)];
        BinShade* const shades = picture.shades.empty() ? nullptr : &picture.shades[picture.at(bin, 0)];
        for (Index band = rows.first(bin) >> level->row_shift;
             band < steps_in(rows.first(bin + 1), level->row_shift); ++band) {
            const std::vector<Cell>& cells = level->bands[band];
            for (auto cell = std::ranges::lower_bound(cells, first, {}, &Cell::column);
                 cell != cells.end() && cell->column < last; ++cell) {
                counts[(cell->column - first) >> merged] += cell->count;
                if (shades != nullptr) {
                    shades[(cell->column - first) >> merged].add(cell->shade);
                }
            }
        }
    });
    return picture;
}

} // namespace sparsescope
