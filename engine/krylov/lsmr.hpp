#pragma once

#include "engine/krylov/system.hpp"

// LSMR (Fong and Saunders, 2011), without damping. From x = 0 it tends to the least-squares solution of
// least norm. The scalars have the paper's names.
namespace sparsescope::krylov {
namespace lsmr {

struct Scalars {
    double alpha;
    double beta;
    double alpha_bar;
    double zeta;
    double zeta_bar;
    double rho;
    double rho_bar;
    double c_bar;
    double s_bar;
    // For the norm of the residual.
    double beta_dot;
    double beta_double_dot;
    double rho_dot;
    double tau_tilde;
    double theta_tilde;
    double residual_norm;
    // What the vectors are multiplied by.
    double inverse_alpha;
    double inverse_beta;
    double h_bar_weight;
    double step_length;
    double h_weight;

    SPARSESCOPE_PORTABLE void start() {
        alpha_bar = alpha;
        zeta_bar = alpha * beta;
        rho = rho_bar = c_bar = rho_dot = 1;
        residual_norm = beta_double_dot = beta;
    }

    SPARSESCOPE_PORTABLE void advance() {
        const double rhos_before = rho * rho_bar;
        const double zeta_before = zeta;
        rho = std::hypot(alpha_bar, beta);
        const double c = alpha_bar / rho;
        const double s = beta / rho;
        const double theta = s * alpha;
        alpha_bar = c * alpha;

        const double theta_bar = s_bar * rho;
        rho_bar = std::hypot(c_bar * rho, theta);
        c_bar *= rho / rho_bar;
        s_bar = theta / rho_bar;
        zeta = c_bar * zeta_bar;
        zeta_bar *= -s_bar;

        h_bar_weight = theta_bar * rho / rhos_before;
        step_length = zeta / (rho * rho_bar);
        h_weight = theta / rho;

        const double rho_tilde = std::hypot(rho_dot, theta_bar);
        const double c_tilde = rho_dot / rho_tilde;
        const double s_tilde = theta_bar / rho_tilde;
        tau_tilde = (zeta_before - theta_tilde * tau_tilde) / rho_tilde;
        theta_tilde = s_tilde * rho_bar;
        rho_dot = c_tilde * rho_bar;
        beta_dot = c_tilde * c * beta_double_dot - s_tilde * beta_dot;
        beta_double_dot *= -s;
        residual_norm = std::hypot(beta_dot - (zeta - theta_tilde * tau_tilde) / rho_dot, beta_double_dot);
    }
};

SPARSESCOPE_PORTABLE inline double inverse_or_zero(double length) {
    return length > 0 ? 1 / length : 0;
}

/// beta u = A v - alpha u. The vector keeps its factor beta. At first it is b already.
template <class T>
struct Left {
    static constexpr int sum_count = 1;
    const T* product; ///< Null at first.
    T* u;
    Scalars* scalars;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        const T u_i =
            product != nullptr ? product[i] - times(scalars->alpha * scalars->inverse_beta, u[i]) : u[i];
        sums[0] += squared_magnitude(u_i);
        u[i] = u_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& /*state*/, const double* sums) const {
        scalars->beta = std::sqrt(sums[0]);
        scalars->inverse_beta = inverse_or_zero(scalars->beta);
    }
};

/// alpha v = A'u - beta v
template <class T>
struct Right {
    static constexpr int sum_count = 1;
    const T* product;
    T* v;
    Scalars* scalars;
    bool first;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        const T v_i = times(scalars->inverse_beta, product[i]) - times(scalars->beta, v[i]);
        sums[0] += squared_magnitude(v_i);
        v[i] = v_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        scalars->alpha = std::sqrt(sums[0]);
        scalars->inverse_alpha = inverse_or_zero(scalars->alpha);
        if (first) {
            scalars->start();
        } else {
            scalars->advance();
        }
        if (!is_finite(scalars->step_length)) {
            state.outcome = StopReason::not_finite;
        }
    }
};

/// v /= alpha; h_bar = h - h_bar_weight h_bar; x += step_length h_bar; h = v - h_weight h
template <class T>
struct Update {
    static constexpr int sum_count = 1; ///< It sums nothing, but has scalar work.
    const Scalars* scalars;
    double slope_target;
    bool first;
    T* v;
    T* h;
    T* h_bar;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        const T v_i = times(scalars->inverse_alpha, v[i]);
        const T h_bar_i = h[i] - times(scalars->h_bar_weight, h_bar[i]);
        const T x_i = x[i] + times(scalars->step_length, h_bar_i);
        h[i] = v_i - times(scalars->h_weight, h[i]);
        v[i] = v_i;
        h_bar[i] = h_bar_i;
        x[i] = x_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* /*sums*/) const {
        if (!first) {
            state.record(scalars->residual_norm);
        }
        if (std::abs(scalars->zeta_bar) <= slope_target * scalars->residual_norm) {
            state.outcome = StopReason::converged;
        }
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
          u_(system.b.data()),
          v_(system.template allocate<T>(system.columns())),
          h_(system.template allocate<T>(system.columns())),
          h_bar_(system.template allocate<T>(system.columns())),
          product_(system.template allocate<T>(std::max(system.size(), system.columns()))) {
        extend(true);
    }

    [[nodiscard]] static int period() { return 1; }

    void step(int /*within_period*/) {
        system_.multiply(v_, product_);
        extend(false);
    }

    void conclude(const State<T>& /*last*/) {}

private:
    void extend(bool first) {
        system_.run(Left<T>{first ? nullptr : product_, u_, scalars_});
        system_.adjoint->apply(system_.executor, u_, product_);
        system_.run(Right<T>{product_, v_, scalars_, first}, system_.columns());
        system_.run(Update<T>{scalars_, system_.iteration.slope_target, first, v_, h_, h_bar_, x_},
                    system_.columns());
    }

    System<Executor>& system_;
    Scalars* scalars_;
    T* x_;
    T* u_;
    T* v_;
    T* h_;
    T* h_bar_;
    T* product_;
};

} // namespace lsmr

struct Lsmr {
    static constexpr MethodDescriptor descriptor{
        .name = "lsmr",
        .title = "LSMR",
        .help = "Iterative least squares, for any matrix.",
        .least_squares = true,
        .petsc = {"-ksp_type lsqr", "PETSc has no LSMR. LSQR searches the same space."}};

    template <class Executor>
    using Solver = lsmr::Solver<Executor>;
};

} // namespace sparsescope::krylov
