#pragma once

#include "engine/teaching/lesson.hpp"
#include "ui/paper/paper.hpp"

namespace sparsescope::ui {

/// Every page with its pictures, and the answers on a sheet of their own. It touches no widget.
Paper makeHandout(const Lesson& lesson, Engine& engine, const Execution& execution, const Monitor& monitor);

} // namespace sparsescope::ui
