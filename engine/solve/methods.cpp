#include "engine/solve/methods.hpp"

#include "engine/analysis/facts.hpp"
#include "engine/core/text.hpp"

#include <array>

namespace sparsescope {

std::span<const Choice<Method>> methods() {
    static constexpr auto table = std::to_array<Choice<Method>>({
        {Method::automatic, "auto", "Automatic", "Chooses from the matrix, and moves on if a method fails.",
         Needs::square},
        {Method::cg, "cg", "CG", "Conjugate gradients, for positive definite matrices.", Needs::hermitian},
        {Method::bicgstab, "bicgstab", "BiCGStab", "For any square matrix. Needs little memory.",
         Needs::square},
        {Method::gmres, "gmres", "GMRES", "For any square matrix. The residual never grows.", Needs::square},
    });
    return table;
}

std::span<const Choice<Preconditioner>> preconditioners() {
    static constexpr auto table = std::to_array<Choice<Preconditioner>>({
        {Preconditioner::automatic, "auto", "Automatic", "Chooses from the matrix and the method."},
        {Preconditioner::none, "none", "None", "Iterates on the matrix as it is."},
        {Preconditioner::jacobi, "jacobi", "Jacobi", "Divides by the diagonal.", Needs::square},
        {Preconditioner::ic0, "ic0", "IC(0)", "Incomplete Cholesky factor on the matrix's own pattern.",
         Needs::hermitian},
        {Preconditioner::ilu0, "ilu0", "ILU(0)", "Incomplete LU factors on the matrix's own pattern.",
         Needs::square},
    });
    return table;
}

std::string why_unsuitable(std::string_view title, Needs needs, const Facts& facts) {
    if (needs != Needs::nothing && !facts.square()) {
        return fmt::format("{} needs a square matrix, and this one is {} x {}.", title, facts.rows,
                           facts.cols);
    }
    if (needs != Needs::hermitian || !facts.first_non_hermitian) {
        return {};
    }
    const auto [row, column] = *facts.first_non_hermitian;
    const std::string here = format_position(row, column);
    const std::string mirror = format_position(column, row);
    if (!facts.complex) {
        return fmt::format("{} needs a symmetric matrix, but {} differs from {}.", title, here, mirror);
    }
    return fmt::format("{} needs a Hermitian matrix, but {} is not {}.", title, here,
                       row == column ? "real" : "the conjugate of " + mirror);
}

} // namespace sparsescope
