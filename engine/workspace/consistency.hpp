#pragma once

#include "engine/workspace/workspace.hpp"

namespace sparsescope {

/// Refuses a workspace whose parts do not fit together as the views assume. A zip file's own checksums do not
/// catch one that was edited.
void check_consistency(const Workspace& work);

} // namespace sparsescope
