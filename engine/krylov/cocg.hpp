#pragma once

#include "engine/krylov/system.hpp"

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

template <class Executor>
class Solver {
    using T = typename Executor::Scalar;

public:
    explicit Solver(System<Executor>& system)
        : system_(system),
          x_(system.x.data()),
          r_(system.b.data()),
          p_(system.new_vector()),
          q_(system.new_vector()) {}

    [[nodiscard]] static int period() { return 1; }

    void step(int /*within_period*/) {
        const T* const z = system_.precondition(r_, q_);
        system_.run(NextRho<T>{r_, z});
        system_.run(UpdateDirection<T>{z, p_});
        system_.multiply(p_, q_);
        system_.run(StepLength<T>{p_, q_});
        system_.run(Update<T>{p_, q_, x_, r_});
    }

    void conclude(const State<T>& /*last*/) {}

private:
    System<Executor>& system_;
    T* x_;
    T* r_;
    T* p_;
    T* q_; ///< M⁻¹ r, and then A p.
};

} // namespace cocg

struct Cocg {
    static constexpr MethodDescriptor descriptor{
        .name = "cocg",
        .title = "COCG",
        .help = "CG's form for complex symmetric matrices.",
        .needs = Needs::symmetric,
        .has_cublas_form = true,
        .petsc = {"-ksp_type cg -ksp_cg_type symmetric -ksp_norm_type unpreconditioned"}};

    template <class Executor>
    using Solver = cocg::Solver<Executor>;
};

} // namespace sparsescope::krylov
