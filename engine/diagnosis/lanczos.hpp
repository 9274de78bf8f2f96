#pragma once

#include "engine/core/vector.hpp"

#include <functional>
#include <optional>

namespace sparsescope {

enum class End { lowest, highest, largest_magnitude };

struct Eigenvalue {
    double value = 0;
    double tolerance = 0; ///< An eigenvalue lies within this share of it.
};

/// One extreme eigenvalue of a Hermitian operator whose norm is not far below 1, by Spectra's restarted
/// Lanczos method. Nothing if it does not converge within about `most_products`.
std::optional<Eigenvalue> extreme_eigenvalue(Index size, bool complex,
                                             const std::function<Vector(const Vector&)>& apply, End end,
                                             int most_products);

} // namespace sparsescope
