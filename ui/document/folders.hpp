#pragma once

#include "ui/document/run.hpp"

// The names of folders tell of users and clients. What is made to be handed on names its files without them.
namespace sparsescope::ui {

/// But for `file`, which is needed to find the matrix.
void removeFolders(MatrixItem& item);
void removeFolders(Run& run);

} // namespace sparsescope::ui
