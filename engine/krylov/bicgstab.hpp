#pragma once

#include "engine/krylov/system.hpp"

// BiCGStab (van der Vorst, 1992), preconditioned on the right, so that r is the system's own residual.
// Every inner product has the rows' weights, so it runs as on a system whose rows are scaled by them.
namespace sparsescope::krylov {
namespace bicgstab {

/// shadow = p = r; rho = r'r
template <class T>
struct Start {
    static constexpr int sum_count = 1;
    const T* r;
    T* shadow;
    T* p;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T r_i = r[i];
        const T shadow_i = scalar_cast<T>(state.weighted(r_i, i));
        sums[0] += squared_magnitude(shadow_i);
        shadow[i] = shadow_i;
        p[i] = r_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const { state.rho = sums[0]; }
};

/// alpha = rho / shadow'v
template <class T>
struct StepLength {
    static constexpr int sum_count = dot_width<T>;
    const T* shadow;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, T v, double* sums) const {
        add_dot(sums, scalar_cast<Wide<T>>(shadow[i]), state.weighted(v, i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.alpha = state.divide(state.rho, read_dot<T>(sums));
    }
};

/// s = r - alpha v, kept in r.
template <class T>
struct HalfStep {
    static constexpr int sum_count = 1;
    const T* v;
    T* r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T s = r[i] - scalar_cast<T>(state.alpha) * v[i];
        sums[0] += squared_magnitude(state.weighted(s, i));
        r[i] = s;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        if (const double norm = std::sqrt(sums[0]); norm <= state.target) {
            state.record(norm);
            state.step_pending = true;
        }
    }
};

/// omega = t's / t't
template <class T>
struct Smoothing {
    static constexpr int sum_count = 1 + dot_width<T>;
    const T* s;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, T t, double* sums) const {
        const Wide<T> t_i = state.weighted(t, i);
        sums[0] += squared_magnitude(t_i);
        add_dot(sums + 1, t_i, state.weighted(s[i], i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.omega = state.divide(read_dot<T>(sums + 1), sums[0]);
    }
};

/// x += alpha y + omega z; r = s - omega t; beta = (shadow'r / rho) (alpha / omega)
template <class T>
struct FullStep {
    static constexpr int sum_count = 1 + dot_width<T>;
    const T* shadow;
    const T* y;
    const T* z;
    const T* t;
    T* r;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T omega = scalar_cast<T>(state.omega);
        const T x_i = x[i] + scalar_cast<T>(state.alpha) * y[i] + omega * z[i];
        const T r_i = r[i] - omega * t[i];
        const Wide<T> weighted = state.weighted(r_i, i);
        sums[0] += squared_magnitude(weighted);
        add_dot(sums + 1, scalar_cast<Wide<T>>(shadow[i]), weighted);
        x[i] = x_i;
        r[i] = r_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.record(std::sqrt(sums[0]));
        const Wide<T> rho = read_dot<T>(sums + 1);
        state.beta = state.divide(rho, state.rho) * state.divide(state.alpha, state.omega);
        state.rho = rho;
    }
};

/// p = r + beta (p - omega v)
template <class T>
struct UpdateDirection {
    static constexpr int sum_count = 0;
    const T* r;
    const T* v;
    T* p;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        p[i] = r[i] + scalar_cast<T>(state.beta) * (p[i] - scalar_cast<T>(state.omega) * v[i]);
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
          shadow_(system.new_vector()),
          p_(system.new_vector()),
          v_(system.new_vector()),
          t_(system.new_vector()),
          y_(system.twin_of(p_)),
          z_(system.twin_of(r_)) {
        system_.run(Start<T>{r_, shadow_, p_});
    }

    [[nodiscard]] static int period() { return 1; }

    void step(int /*within_period*/) {
        system_.precondition(p_, y_);
        system_.multiply(y_, v_, StepLength<T>{shadow_});
        system_.run(HalfStep<T>{v_, r_});
        system_.precondition(r_, z_);
        system_.multiply(z_, t_, Smoothing<T>{r_});
        system_.run(FullStep<T>{shadow_, y_, z_, t_, r_, x_});
        system_.run(UpdateDirection<T>{r_, v_, p_});
    }

    void conclude(const State<T>& last) {
        if (last.step_pending) {
            system_.run(TakeStep<T>{y_, x_});
        }
    }

private:
    System<Executor>& system_;
    T* x_;
    T* r_;
    T* shadow_;
    T* p_;
    T* v_;
    T* t_;
    T* y_; ///< M⁻¹ p
    T* z_; ///< M⁻¹ s
};

} // namespace bicgstab

struct Bicgstab {
    static constexpr MethodDescriptor descriptor{.name = "bicgstab",
                                                 .title = "BiCGStab",
                                                 .help = "For any square matrix. Needs little memory.",
                                                 .needs = Needs::square,
                                                 .raced_on = {.others = true},
                                                 .petsc = {"-ksp_type bcgs -ksp_pc_side right"},
                                                 .scipy = {"bicgstab"}};

    template <class Executor>
    using Solver = bicgstab::Solver<Executor>;
};

} // namespace sparsescope::krylov
