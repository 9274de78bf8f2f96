#pragma once

#include <string_view>

namespace sparsescope {

/// What a matrix must be for a choice to apply. A real symmetric matrix is Hermitian too.
enum class Needs { nothing, square, symmetric, hermitian, triangular };

/// One row of a table of things that a user picks from.
template <class Id>
struct Choice {
    Id id;
    std::string_view name;
    std::string_view title;
    std::string_view help{};
    Needs needs = Needs::nothing;
};

} // namespace sparsescope
