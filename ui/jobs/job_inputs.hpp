#pragma once

#include "ui/document/matrix_item.hpp"

// Both run on a worker.
namespace sparsescope::ui {

/// None means that b is to be made up. Refuses a wrong length, and a b that the user has yet to choose.
Columns readRightHandSides(const MatrixItem& system, Warnings& warnings, const Monitor& monitor);

/// For work that can do without. One that cannot be used only adds to `notes`.
Columns usableRhs(const MatrixItem& system, Warnings& notes, const Monitor& monitor);

} // namespace sparsescope::ui
