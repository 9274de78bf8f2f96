#pragma once

#include "engine/core/choice.hpp"

#include <span>
#include <string>

namespace sparsescope {

struct Facts;

enum class Method {
    automatic,
    cg,
    minres,
    cocg,
    bicgstab,
    gmres,
    fgmres,
    lsmr,
    cholesky,
    ldl,
    lu,
    qr,
    dense_cholesky,
    dense_lu,
    dense_qr,
    triangular,
    mumps,
};

enum class Preconditioner {
    automatic,
    none,
    jacobi,
    block_jacobi,
    chebyshev,
    ic0,
    ilu0,
    block_ic0,
    block_ilu0,
    gamg,
    boomeramg,
};

std::span<const Choice<Method>> methods();
std::span<const Choice<Preconditioner>> preconditioners();

constexpr bool needs_petsc(Method method) {
    return method == Method::mumps;
}

constexpr bool needs_petsc(Preconditioner preconditioner) {
    return preconditioner >= Preconditioner::gamg;
}

constexpr bool is_direct(Method method) {
    return method >= Method::cholesky;
}

constexpr bool is_dense(Method method) {
    return method == Method::dense_cholesky || method == Method::dense_lu || method == Method::dense_qr;
}

constexpr bool is_cholesky(Method method) {
    return method == Method::cholesky || method == Method::dense_cholesky;
}

constexpr bool is_least_squares(Method method) {
    return method == Method::lsmr || method == Method::qr || method == Method::dense_qr;
}

constexpr bool takes_preconditioner(Method method) {
    return !is_direct(method) && method != Method::lsmr;
}

struct SolverType {
    Method method = Method::automatic;
    Preconditioner preconditioner = Preconditioner::automatic;

    /// "CG with IC(0)"
    [[nodiscard]] std::string title() const;
    [[nodiscard]] bool needs_symmetry() const;
    [[nodiscard]] bool is_petscs() const { return needs_petsc(method) || needs_petsc(preconditioner); }

    bool operator==(const SolverType&) const = default;
};

/// Why the choice called `title` cannot be used on this matrix, as a sentence; empty if it can.
std::string why_unsuitable(std::string_view title, Needs needs, const Facts& facts);

/// Refuses a preconditioner for a method that takes none.
void require_consistent(const SolverType& solver);

/// Refuses that too, and a choice that does not suit the matrix, for which it names some that do.
void require_suitable(const SolverType& solver, const Facts& facts);

} // namespace sparsescope
