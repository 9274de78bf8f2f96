#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope {

Matrix without_zeros(const Matrix& matrix);

Pattern transposed(const Pattern& pattern);

/// The pattern of A + A' without its diagonal, for a square A. Row i lists the neighbours of node i.
Pattern adjacency(const Pattern& pattern);

/// How far the farthest entry lies from the diagonal.
Index bandwidth(const Pattern& pattern);

} // namespace sparsescope
