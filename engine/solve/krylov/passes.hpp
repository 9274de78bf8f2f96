#pragma once

#include "engine/solve/krylov/state.hpp"

// Passes that more than one method or executor uses.
namespace sparsescope::krylov {

/// out = diag(d) in
template <class T>
struct ScaleByDiagonal {
    static constexpr int sum_count = 0;
    const T* d;
    const T* in;
    T* out;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        out[i] = d[i] * in[i];
    }
};

/// x += alpha direction
template <class T>
struct TakeStep {
    static constexpr int sum_count = 0;
    const T* direction;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        x[i] += scalar_cast<T>(state.alpha) * direction[i];
    }
};

/// Runs a product's pass by itself, after a product that could not take it in.
template <class T, class Pass>
struct AfterProduct : Pass {
    const T* product;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        Pass::operator()(state, i, product[i], sums);
    }
};

/// How the preconditioner M is applied.
template <class T>
struct Preconditioning {
    const T* inverse_diagonal = nullptr; ///< Set if M is diagonal.
    bool has_factors = false;

    [[nodiscard]] bool is_identity() const { return inverse_diagonal == nullptr && !has_factors; }
};

/// Where `precondition` leaves its result for `in`: a new vector, or `in` itself if M is the identity.
template <class Executor, class T>
T* preconditioned_twin(Executor& executor, T* in) {
    return executor.preconditioning().is_identity() ? in : executor.template allocate<T>(executor.size());
}

/// out = M⁻¹ in. If M is the identity, `out` must be `in`.
template <class Executor, class T>
void precondition(Executor& executor, const T* in, T* out) {
    if (executor.preconditioning().has_factors) {
        executor.apply_factors(in, out);
    } else if (const T* d = executor.preconditioning().inverse_diagonal) {
        executor.run(ScaleByDiagonal<T>{d, in, out});
    }
}

} // namespace sparsescope::krylov
