#pragma once

#include "engine/core/choice.hpp"
#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"

namespace sparsescope {

enum class Scaling { none, equilibrate, diagonal };

std::span<const Choice<Scaling>> scalings();

/// The scaled matrix is diag(rows) A diag(cols). A null side is not scaled.
struct Scales {
    SharedBuffer<double> rows{};
    SharedBuffer<double> cols{};

    [[nodiscard]] bool is_empty() const { return !rows && !cols; }
};

/// What a scaling must leave as it is.
enum class Keeping {
    nothing,
    symmetry,
    /// Weighting the rows of a tall matrix would change which x is best, so only its columns are scaled.
    /// Likewise only the rows of a wide one, which keeps the solution of least norm.
    least_squares,
};

Scales compute_scales(const Matrix& matrix, Scaling scaling, Keeping keeping, const Monitor& monitor = {});

Matrix scaled(const Matrix& matrix, const Scales& scales);

} // namespace sparsescope
