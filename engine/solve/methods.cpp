#include "engine/solve/methods.hpp"

#include "engine/analysis/facts.hpp"
#include "engine/core/table.hpp"

#include <array>

namespace sparsescope {
namespace {

std::string why_not_hermitian(std::string_view title, const Facts& facts) {
    const auto [row, column] = *facts.first_non_hermitian;
    const std::string here = format_position(row, column);
    const std::string mirror = format_position(column, row);
    if (!facts.complex) {
        return fmt::format("{} needs a symmetric matrix, but {} differs from {}.", title, here, mirror);
    }
    return fmt::format("{} needs a Hermitian matrix, but {} is not {}.", title, here,
                       row == column ? "real" : "the conjugate of " + mirror);
}

} // namespace

std::span<const Choice<Method>> methods() {
    static constexpr auto table = std::to_array<Choice<Method>>({
        {Method::automatic, "auto", "Automatic", "Chooses from the matrix, and moves on if a method fails."},
        {Method::cholesky, "cholesky", "Cholesky", "Sparse factor of a positive definite matrix.",
         Needs::hermitian},
        {Method::ldl, "ldl", "LDL'", "Sparse factors of a symmetric matrix that may be indefinite.",
         Needs::hermitian},
        {Method::lu, "lu", "LU", "Sparse factors of any square matrix.", Needs::square},
        {Method::qr, "qr", "QR", "Sparse, for any matrix: least squares, least norm and rank."},
        {Method::dense_cholesky, "dense-cholesky", "Dense Cholesky",
         "For a small or nearly full positive definite matrix.", Needs::hermitian},
        {Method::dense_lu, "dense-lu", "Dense LU", "For a small or nearly full square matrix.",
         Needs::square},
        {Method::dense_qr, "dense-qr", "Dense QR", "For a small or nearly full matrix of full rank."},
        {Method::triangular, "triangular", "Substitution", "For a triangular matrix, such as a factor.",
         Needs::triangular},
        {Method::mumps, "mumps", "MUMPS",
         "Sparse factors, spread over MPI ranks: LDL' if the matrix is symmetric, else LU.", Needs::square},
        {Method::cg, "cg", "CG", "Conjugate gradients, for positive definite matrices.", Needs::hermitian},
        {Method::minres, "minres", "MINRES", "For symmetric matrices that may be indefinite.",
         Needs::hermitian},
        {Method::cocg, "cocg", "COCG", "CG's form for complex symmetric matrices.", Needs::symmetric},
        {Method::bicgstab, "bicgstab", "BiCGStab", "For any square matrix. Needs little memory.",
         Needs::square},
        {Method::gmres, "gmres", "GMRES", "For any square matrix. The residual never grows.", Needs::square},
        {Method::fgmres, "fgmres", "Flexible GMRES",
         "GMRES with a preconditioner that may vary, such as an inner iteration.", Needs::square},
        {Method::lsmr, "lsmr", "LSMR", "Iterative least squares, for any matrix."},
    });
    return table;
}

std::span<const Choice<Preconditioner>> preconditioners() {
    static constexpr auto table = std::to_array<Choice<Preconditioner>>({
        {Preconditioner::automatic, "auto", "Automatic", "Chooses from the matrix and the method."},
        {Preconditioner::none, "none", "None", "Iterates on the matrix as it is."},
        {Preconditioner::jacobi, "jacobi", "Jacobi", "Divides by the diagonal.", Needs::square},
        {Preconditioner::block_jacobi, "block-jacobi", "Block Jacobi",
         "Solves with the dense blocks on the diagonal.", Needs::square},
        {Preconditioner::chebyshev, "chebyshev", "Chebyshev",
         "A polynomial in the matrix: only products, which suits a GPU.", Needs::hermitian},
        {Preconditioner::ic0, "ic0", "IC(0)", "Incomplete Cholesky factor on the matrix's own pattern.",
         Needs::hermitian},
        {Preconditioner::ilu0, "ilu0", "ILU(0)", "Incomplete LU factors on the matrix's own pattern.",
         Needs::square},
        {Preconditioner::block_ic0, "block-ic0", "Block IC(0)", "IC(0) on the pattern of the dense blocks.",
         Needs::hermitian},
        {Preconditioner::block_ilu0, "block-ilu0", "Block ILU(0)",
         "ILU(0) on the pattern of the dense blocks.", Needs::square},
        {Preconditioner::gamg, "gamg", "GAMG", "PETSc's algebraic multigrid, by smoothed aggregation.",
         Needs::square},
        {Preconditioner::boomeramg, "boomeramg", "BoomerAMG", "The classical algebraic multigrid of hypre.",
         Needs::square},
    });
    return table;
}

std::string SolverType::title() const {
    const std::string_view name = row_for(methods(), method).title;
    if (preconditioner == Preconditioner::none) {
        return std::string(name);
    }
    return fmt::format("{} with {}", name, row_for(preconditioners(), preconditioner).title);
}

bool SolverType::needs_symmetry() const {
    const Needs needs = row_for(methods(), method).needs;
    return needs == Needs::hermitian || needs == Needs::symmetric ||
           row_for(preconditioners(), preconditioner).needs == Needs::hermitian;
}

std::string why_unsuitable(std::string_view title, Needs needs, const Facts& facts) {
    if (needs != Needs::nothing && !facts.square()) {
        return fmt::format("{} needs a square matrix, and this one is {} x {}.", title, facts.rows,
                           facts.cols);
    }
    if (needs == Needs::triangular && !facts.triangular()) {
        return fmt::format(
            "{} needs a triangular matrix, but this one has entries on both sides of its diagonal.", title);
    }
    if (needs == Needs::symmetric && !facts.symmetric) {
        return fmt::format("{} needs a matrix that equals its transpose, without conjugation.", title);
    }
    return needs == Needs::hermitian && facts.first_non_hermitian ? why_not_hermitian(title, facts) : "";
}

void require_consistent(const SolverType& solver) {
    if (solver.preconditioner > Preconditioner::none && !takes_preconditioner(solver.method)) {
        refuse("{} takes no preconditioner. Leave that automatic; a scaling may serve instead.",
               row_for(methods(), solver.method).title);
    }
}

void require_suitable(const SolverType& solver, const Facts& facts) {
    const auto require = [&](const auto& choice, std::string_view if_square) {
        if (const std::string why = why_unsuitable(choice.title, choice.needs, facts); !why.empty()) {
            refuse("{} Use {}.", why, facts.square() ? if_square : "QR or LSMR");
        }
    };
    const Choice<Method>& method = row_for(methods(), solver.method);
    require(method, is_direct(solver.method) ? "LU" : "GMRES or BiCGStab");
    require(row_for(preconditioners(), solver.preconditioner), "ILU(0) or Jacobi");
    require_consistent(solver);
}

} // namespace sparsescope
