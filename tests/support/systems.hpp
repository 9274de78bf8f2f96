#pragma once

#include "tests/support/dense.hpp"

namespace sparsescope::test {

/// The Laplacian of a square grid whose edges have seeded weights. Its rows sum to zero.
Dense neumannGrid(int side);
/// The same with its first and last nodes tied to the ground, which makes it positive definite.
Dense groundedGrid(int side);

/// Plane trusses on a square grid, with no support: three rigid motions, of which none is a constant.
Dense freeTruss(int side);

} // namespace sparsescope::test
