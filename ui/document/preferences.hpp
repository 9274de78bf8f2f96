#pragma once

#include "engine/core/index_origin.hpp"

namespace sparsescope::ui {

/// How the window counts rows and columns. It is remembered.
IndexOrigin indexOrigin();
void setIndexOrigin(IndexOrigin origin);

} // namespace sparsescope::ui
