#pragma once

#include "engine/core/index_origin.hpp"

#include <QSettings>

namespace sparsescope::ui {

inline constexpr const char* firstIndexKey = "view/firstIndex";

/// How the window counts rows and columns. It is remembered.
inline IndexOrigin& indexOrigin() {
    static IndexOrigin origin{QSettings().value(firstIndexKey, 1).toInt() == 0 ? 0 : 1};
    return origin;
}

} // namespace sparsescope::ui
