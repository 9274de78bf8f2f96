#pragma once

#include "engine/core/scalar.hpp"

// Whether people see rows and columns counted from 1 or from 0. Like a locale, it holds for the whole
// process. Files and JSON do not follow it.
namespace sparsescope {

Index first_index();
void set_first_index(Index first);

inline Count shown_index(Index i) {
    return Count{i} + first_index();
}

} // namespace sparsescope
