#pragma once

#include "engine/workspace/run.hpp"

// Folder names can reveal users and clients, so reports and embedded workspaces name their files without
// them.
namespace sparsescope {

/// It leaves `file`, which is needed to find the matrix.
void remove_folders(MatrixItem& item);
void remove_folders(Run& run);

} // namespace sparsescope
