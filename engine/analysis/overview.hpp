#pragma once

#include "engine/analysis/binning.hpp"

namespace sparsescope {

/// A matrix binned beforehand at several scales, so that the cost of a picture follows its pixels and not
/// the entries. It takes at most a sixth of the matrix's bytes.
class Overview {
public:
    Overview(Subject subject, const Monitor& monitor);

    /// Whether binning the entries themselves would be too slow for a smooth zoom.
    static bool is_needed(const Pattern& pattern);

    /// The same as `bin_subject`. It is quick if the steps are powers of two.
    [[nodiscard]] BinnedPattern bin(BinAxis rows, BinAxis cols, const Monitor& monitor = {}) const;
    [[nodiscard]] Count bytes() const;

    struct Cell {
        Index column = 0; ///< In steps.
        Index count = 0;
        BinShade shade{};
    };

    /// The bins that are not empty, by bands of rows. Steps are 2 to the power of the shifts.
    struct Level {
        int row_shift = 0;
        int column_shift = 0;
        std::vector<std::vector<Cell>> bands{};

        [[nodiscard]] Count bytes() const;
    };

private:
    Subject subject_;
    std::vector<Level> levels_; ///< From fine to coarse.
};

} // namespace sparsescope
