#pragma once

#include "engine/krylov/system.hpp"

// MINRES (Paige and Saunders, 1975), for a Hermitian A and a positive definite M. It minimises the residual
// in the norm of M⁻¹. To report the 2-norm, it also carries the residual itself (Choi, 2006).
namespace sparsescope::krylov {
namespace minres {

/// The Lanczos coefficients, and the QR factorization of their tridiagonal matrix.
struct Scalars {
    double alpha;
    double beta;
    double inverse_beta;
    double beta_ratio; ///< beta over the one before; 0 at first.
    double cosine;
    double sine;
    double next_epsilon;
    double next_delta;
    double phi_bar;
    // The latest column of R, and the length of the step.
    double epsilon;
    double delta;
    double inverse_gamma;
    double phi;

    /// False if M turns out not to be positive definite.
    SPARSESCOPE_PORTABLE bool take_beta(double squared) {
        beta = std::sqrt(squared);
        beta_ratio = beta * inverse_beta;
        inverse_beta = beta > 0 ? 1 / beta : 0;
        return !(squared < 0);
    }

    /// False if R is singular.
    SPARSESCOPE_PORTABLE bool rotate() {
        const double gamma_bar = sine * next_delta - cosine * alpha;
        epsilon = next_epsilon;
        delta = cosine * next_delta + sine * alpha;
        next_epsilon = sine * beta;
        next_delta = -cosine * beta;
        const double gamma = std::hypot(gamma_bar, beta);
        inverse_gamma = 1 / gamma;
        cosine = gamma_bar / gamma;
        sine = beta / gamma;
        phi = cosine * phi_bar;
        phi_bar *= sine;
        return gamma != 0;
    }
};

/// q = r
template <class T>
struct Copy {
    static constexpr int sum_count = 0;
    const T* r;
    T* q;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        q[i] = r[i];
    }
};

/// beta² = q'z, where z = M⁻¹ q; and the rotation that it completes.
template <class T>
struct Measure {
    static constexpr int sum_count = 1;
    const T* q;
    const T* z;
    Scalars* scalars;
    bool first;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        add_real_dot(sums, q[i], z[i]);
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        if (!scalars->take_beta(sums[0])) {
            state.outcome = StopReason::indefinite_preconditioner;
        } else if (first) {
            scalars->cosine = -1;
            scalars->phi_bar = scalars->beta;
        } else if (!scalars->rotate()) {
            state.outcome = StopReason::zero_divisor;
        }
    }
};

/// v = z / beta
template <class T>
struct Normalise {
    static constexpr int sum_count = 0;
    const T* z;
    const Scalars* scalars;
    T* v;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        v[i] = times(scalars->inverse_beta, z[i]);
    }
};

/// older = A v - beta_ratio older; alpha = v'older
template <class T>
struct Expand {
    static constexpr int sum_count = 1;
    const T* v;
    const T* product;
    T* older;
    Scalars* scalars;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        const T y = product[i] - times(scalars->beta_ratio, older[i]);
        add_real_dot(sums, v[i], y);
        older[i] = y;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& /*state*/, const double* sums) const {
        scalars->alpha = sums[0];
    }
};

/// next -= (alpha / beta) q
template <class T>
struct Orthogonalise {
    static constexpr int sum_count = 0;
    const T* q;
    const Scalars* scalars;
    T* next;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        next[i] -= times(scalars->alpha * scalars->inverse_beta, q[i]);
    }
};

/// older_w = (v - epsilon older_w - delta w) / gamma; x += phi older_w; r = sine² r - (phi / gamma) q
template <class T>
struct Update {
    static constexpr int sum_count = 1;
    const T* v;
    const T* q;
    const T* w;
    const Scalars* scalars;
    T* older_w;
    T* x;
    T* r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const Scalars& s = *scalars;
        const T w_i = times(s.inverse_gamma, v[i] - times(s.epsilon, older_w[i]) - times(s.delta, w[i]));
        const T x_i = x[i] + times(s.phi, w_i);
        const T r_i = times(s.sine * s.sine, r[i]) - times(s.phi * s.inverse_gamma, q[i]);
        sums[0] += squared_magnitude(state.weighted(r_i, i));
        older_w[i] = w_i;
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
          scalars_(system.template allocate<Scalars>(1)),
          x_(system.x.data()),
          r_(system.b.data()),
          v_(system.new_vector()),
          spare_(system.new_vector()),
          q_{system.new_vector(), system.new_vector()},
          w_{system.new_vector(), system.new_vector()} {
        system_.run(Copy<T>{r_, q_[0]});
        system_.run(Measure<T>{q_[0], system_.precondition(q_[0], spare_), scalars_, true});
    }

    /// The two latest of each kind of vector trade places.
    [[nodiscard]] static int period() { return 2; }

    void step(int now) {
        T* const next = q_[1 - now];
        system_.run(Normalise<T>{!system_.inverse ? q_[now] : spare_, scalars_, v_});
        system_.multiply(v_, spare_);
        system_.run(Expand<T>{v_, spare_, next, scalars_});
        system_.run(Orthogonalise<T>{q_[now], scalars_, next});
        system_.run(Measure<T>{next, system_.precondition(next, spare_), scalars_, false});
        system_.run(Update<T>{v_, next, w_[now], scalars_, w_[1 - now], x_, r_});
    }

    void conclude(const State<T>& /*last*/) {}

private:
    System<Executor>& system_;
    Scalars* scalars_;
    T* x_;
    T* r_;
    T* v_;
    T* spare_;            ///< A v, and then M⁻¹ q.
    std::array<T*, 2> q_; ///< Lanczos vectors, times their beta.
    std::array<T*, 2> w_; ///< Directions.
};

} // namespace minres

struct Minres {
    static constexpr MethodDescriptor descriptor{
        .name = "minres",
        .title = "MINRES",
        .help = "For symmetric matrices that may be indefinite.",
        .needs = Needs::hermitian,
        .raced_on = {true, true},
        .petsc = {"-ksp_type minres",
                  "PETSc's MINRES stops on the preconditioned residual, not the true one."},
        .scipy = {"minres"}};

    template <class Executor>
    using Solver = minres::Solver<Executor>;
};

} // namespace sparsescope::krylov
