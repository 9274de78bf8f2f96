#pragma once

#include "engine/io/contents.hpp"
#include "ui/document/matrix_item.hpp"

namespace sparsescope::ui {

/// On a worker. None stands for A times ones.
Columns readRightHandSides(const RightHandSide& rhs, Index rows, Warnings& warnings, const Monitor& monitor);

} // namespace sparsescope::ui
