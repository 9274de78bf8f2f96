#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope {

/// A row with more entries than this makes the analysis of LU quadratic, since that works on A'A.
Index dense_row_length(const Pattern& square);

/// The same system without dense rows (matrix stretching; Grcar, 1990). New unknowns hold partial sums of
/// each such row, and come last with their equations, whose right-hand side is zero.
Matrix stretch_dense_rows(const Matrix& square);

} // namespace sparsescope
