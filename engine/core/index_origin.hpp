#pragma once

#include "engine/core/scalar.hpp"

#include <string>

namespace sparsescope {

/// Whether people see rows and columns counted from 1 or from 0. Files and JSON do not follow it.
struct IndexOrigin {
    Index first = 1;

    [[nodiscard]] Count shown(Index i) const { return Count{i} + first; }
    /// "row 3, column 7"
    [[nodiscard]] std::string position(Index row, Index column) const {
        return "row " + std::to_string(shown(row)) + ", column " + std::to_string(shown(column));
    }
};

} // namespace sparsescope
