#pragma once

#include "engine/solve/methods.hpp"

#include <vector>

namespace sparsescope {

struct Recipe {
    Method method = Method::automatic;
    Preconditioner preconditioner = Preconditioner::automatic;

    /// "CG with IC(0)"
    [[nodiscard]] std::string title() const;

    bool operator==(const Recipe&) const = default;
};

/// The recipes to try in turn, with whatever `wanted` leaves automatic filled in.
/// Refuses a choice that does not suit the matrix.
std::vector<Recipe> plan_solve(Recipe wanted, const Facts& facts);

} // namespace sparsescope
