#pragma once

#include "engine/solve/methods.hpp"

#include <array>

namespace sparsescope {

enum class Status {
    solved,
    factored,
    converted,
    multiplied,
    not_converged,
    breakdown,
    singular,
    inaccurate,
    cancelled
};

inline constexpr auto statuses = std::to_array<Choice<Status>>({
    {Status::solved, "solved", "Solved"},
    {Status::factored, "factored", "Factored"},
    {Status::converted, "converted", "Converted"},
    {Status::multiplied, "multiplied", "Multiplied"},
    {Status::not_converged, "not_converged", "Not converged"},
    {Status::breakdown, "breakdown", "Breakdown"},
    {Status::singular, "singular", "Singular"},
    {Status::inaccurate, "inaccurate", "Inaccurate"},
    {Status::cancelled, "cancelled", "Cancelled"},
});

constexpr bool is_good(Status status) {
    return status == Status::solved || status == Status::factored || status == Status::converted ||
           status == Status::multiplied;
}

} // namespace sparsescope
