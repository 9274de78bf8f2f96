#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope::test {

/// Seeded matrices that formats get wrong: no entries, empty rows, one huge row, stored zeros, sizes that no
/// block divides, broken diagonals, and columns that 16 bits cannot reach. Some are symmetric.
std::vector<Matrix> awkwardMatrices(bool complex);

bool isSymmetric(const Matrix& matrix);

/// Each format, with settings that take its other paths. Call it from a `_data` function.
void addStorageRows();

} // namespace sparsescope::test
