#pragma once

#include "engine/core/buffer.hpp"

namespace sparsescope::ui {

/// Sorts the entries of a factor, or of a difference, for the picture.
struct EntryClasses {
    enum Kind {
        Fill,    ///< 0 for fill-in, and 1 where the matrix itself has an entry.
        Changes, ///< A `Change`.
    };

    Kind kind = Fill;
    SharedBuffer<std::uint8_t> ofEntry{}; ///< Null if there are none.
};

} // namespace sparsescope::ui
