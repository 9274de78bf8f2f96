#pragma once

#include "engine/workspace/run.hpp"

// The names of folders tell of users and clients. What is made to be handed on names its files without them.
namespace sparsescope {

/// It leaves `file`, which is needed to find the matrix.
void remove_folders(MatrixItem& item);
void remove_folders(Run& run);

} // namespace sparsescope
