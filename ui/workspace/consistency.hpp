#pragma once

#include "ui/document/document.hpp"

namespace sparsescope::ui {

/// Refuses work whose parts do not fit together as the views assume. A zip file's own checksums do not catch
/// one that was edited.
void checkConsistency(const Work& work);

} // namespace sparsescope::ui
