#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sparsescope {

struct Facts;

enum class Method { automatic, cg, bicgstab, gmres };
enum class Preconditioner { automatic, none, jacobi, ic0, ilu0 };

/// What a matrix must be for a choice to apply.
enum class Needs { nothing, square, hermitian };

/// One row of a table of things that a user picks from.
template <class Id>
struct Choice {
    Id id;
    std::string_view name;
    std::string_view title;
    std::string_view help{};
    Needs needs = Needs::nothing;
};

std::span<const Choice<Method>> methods();
std::span<const Choice<Preconditioner>> preconditioners();

/// Why the choice called `title` cannot be used on this matrix, as a sentence; empty if it can.
std::string why_unsuitable(std::string_view title, Needs needs, const Facts& facts);

} // namespace sparsescope
