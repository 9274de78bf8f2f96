#pragma once

#include "engine/core/parallel.hpp"
#include "engine/precond/incomplete.hpp"

// Symmetric successive over-relaxation. With A = L + D + U,  M = (D + ω L) D⁻¹ (D + ω U) / (ω (2 - ω)).
// M is Hermitian and positive definite if A is, so it suits CG.
namespace sparsescope::precond {

inline constexpr OptionSpec omega_option{
    "omega", "Relaxation", "SSOR's factor of over-relaxation. With 1 it is symmetric Gauss-Seidel.",
    0.01,    1.99,         1,
    false};

/// Both factors on A's pattern: I + ω L D⁻¹ without its diagonal, and (D + ω U) / (ω (2 - ω)).
inline Matrix ssor_factors(const Matrix& a, double omega) {
    const Pattern& pattern = a.pattern();
    return a.values().visit([&]<class T>(const Buffer<T>& values) {
        Buffer<T> diagonal(pattern.rows);
        parallel_for(pattern.rows, [&](Index i) {
            const Index at = pattern.find(i, i);
            diagonal[i] = at == Pattern::absent ? T{} : values[at];
        });
        Buffer<T> factors(values.size());
        parallel_for(pattern.rows, [&](Index i) {
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                const Index j = pattern.columns[k];
                // A zero on the diagonal is reported before any sweep, so its column may hold anything
                // finite.
                factors[k] = j >= i               ? values[k] / (j == i ? omega * (2 - omega) : 2 - omega)
                             : diagonal[j] == T{} ? T{}
                                                  : omega * values[k] / diagonal[j];
            }
        });
        return Matrix(a.shared_pattern(), Vector(std::move(factors)));
    });
}

struct Ssor {
    static constexpr std::array options{omega_option};
    static constexpr PreconditionerDescriptor descriptor{
        .name = "ssor",
        .title = "SSOR",
        .help = "A Gauss-Seidel sweep forward and one backward. It needs no factorization.",
        .options = options,
        .sweeps = true,
        .raced_on = {.definite = true, .others = true},
        .petsc = {"-pc_type sor -pc_sor_local_symmetric -pc_sor_omega {omega}"},
        .scipy = {"D = sp.diags(A.diagonal())\n"
                  "L = sla.splu((D + {omega} * sp.tril(A, -1)).tocsc(), \"NATURAL\", 0)\n"
                  "U = sla.splu((D + {omega} * sp.triu(A, 1)).tocsc(), \"NATURAL\", 0)\n"
                  "M = sla.LinearOperator(A.shape, lambda v: U.solve(D @ L.solve(v)), dtype=A.dtype)"}};

    template <class Executor>
    static Built<Executor> build(const SetUp<Executor>& set_up) {
        return set_up.keep([&] {
            const Matrix factors = set_up.executor.timings.measure(
                Phase::factor, [&] { return ssor_factors(set_up.a, *set_up.options.find(omega_option)); });
            return factor_incompletely(set_up, factors, Elimination::none);
        });
    }
};

} // namespace sparsescope::precond
