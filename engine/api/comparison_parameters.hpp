#pragma once

#include "engine/analysis/comparison.hpp"
#include "engine/core/parameter.hpp"

namespace sparsescope {

inline Parameters parameters(ComparisonSettings& settings) {
    return {number_parameter({"tol", "Relative tolerance",
                              "Values agree if they differ by at most this share of the larger."},
                             settings.relative, 0, 1),
            number_parameter({"abs-tol", "Absolute tolerance",
                              "Values agree if they differ by at most this. Added and removed entries that "
                              "small are ignored."},
                             settings.absolute, 0, std::numeric_limits<double>::max()),
            whole_parameter({"largest", "Changes to list", "How many of the largest changes to list."},
                            settings.listed, 0, 100'000)};
}

} // namespace sparsescope
