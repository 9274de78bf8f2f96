#pragma once

#include "engine/core/pattern.hpp"

#include <vector>

namespace sparsescope {

/// A point for each node of a small graph, such as `adjacency` gives. An edge is about 1 long.
std::vector<Complex> lay_out(const Pattern& graph);

} // namespace sparsescope
