#pragma once

#include "engine/io/contents.hpp"
#include "ui/document/matrix_item.hpp"

namespace sparsescope::ui {

/// On a worker. None stands for A times ones.
Columns readRightHandSides(const RightHandSide& rhs, Index rows, Warnings& warnings, const Monitor& monitor);

/// The first of them, for a diagnosis. One that cannot be used only adds to `notes`.
std::optional<Vector> usableRhs(const RightHandSide& rhs, Index rows, Warnings& notes,
                                const Monitor& monitor);

} // namespace sparsescope::ui
