#pragma once

#include "engine/solve/krylov/inverse.hpp"

// COCG (van der Vorst and Melissen, 1990): CG with inner products that do not conjugate, for A = Aᵀ.
namespace sparsescope::krylov {
namespace cocg {

/// beta = rᵀz / rho, or 0 at first.
template <class T>
struct NextRho {
    static constexpr int sum_count = dot_width<T>;
    const T* r;
    const T* z;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        add_dot(sums, conjugate(r[i]), z[i]);
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        const Wide<T> rho = read_dot<T>(sums);
        state.beta = state.iteration > 0 ? state.divide(rho, state.rho) : Wide<T>{};
        state.rho = rho;
    }
};

/// p = z + beta p
template <class T>
struct UpdateDirection {
    static constexpr int sum_count = 0;
    const T* z;
    T* p;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        p[i] = z[i] + scalar_cast<T>(state.beta) * p[i];
    }
};

/// alpha = rho / pᵀq
template <class T>
struct StepLength {
    static constexpr int sum_count = dot_width<T>;
    const T* p;
    const T* q;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        add_dot(sums, conjugate(p[i]), q[i]);
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.alpha = state.divide(state.rho, read_dot<T>(sums));
    }
};

/// x += alpha p; r -= alpha q
template <class T>
struct Update {
    static constexpr int sum_count = 1;
    const T* p;
    const T* q;
    T* x;
    T* r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T alpha = scalar_cast<T>(state.alpha);
        const T x_i = x[i] + alpha * p[i];
        const T r_i = r[i] - alpha * q[i];
        sums[0] += squared_magnitude(state.weighted(r_i, i));
        x[i] = x_i;
        r[i] = r_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.record(std::sqrt(sums[0]));
    }
};

} // namespace cocg

template <class Executor>
class Cocg {
    using T = typename Executor::Scalar;

public:
    /// `b` becomes the residual. `x` must be zero.
    Cocg(Executor& executor, T* b, T* x)
        : executor_(executor),
          inverse_(executor),
          x_(x),
          r_(b),
          p_(new_vector(executor)),
          q_(new_vector(executor)) {}

    [[nodiscard]] static int period() { return 1; }

    void step(int /*within_period*/) {
        const T* const z = inverse_.apply(r_, q_);
        executor_.run(cocg::NextRho<T>{r_, z});
        executor_.run(cocg::UpdateDirection<T>{z, p_});
        executor_.multiply(p_, q_);
        executor_.run(cocg::StepLength<T>{p_, q_});
        executor_.run(cocg::Update<T>{p_, q_, x_, r_});
    }

    void conclude(const State<T>& /*last*/) {}

private:
    Executor& executor_;
    Inverse<Executor> inverse_;
    T* x_;
    T* r_;
    T* p_;
    T* q_; ///< M⁻¹ r, and then A p.
};

} // namespace sparsescope::krylov
