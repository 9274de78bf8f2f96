#pragma once

#include "engine/krylov/gmres.hpp"

// Flexible GMRES, whose preconditioner may be an iteration of its own around the one that was chosen.
namespace sparsescope::krylov {
namespace fgmres {

/// omega = t'r / t't, or 0 if nothing is left to reduce.
template <class T>
struct StepLength {
    static constexpr int sum_count = 1 + dot_width<T>;
    const T* t;
    const T* r;
    Wide<T>* omega;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const Wide<T> t_i = state.weighted(t[i], i);
        sums[0] += squared_magnitude(t_i);
        add_dot(sums + 1, t_i, state.weighted(r[i], i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& /*state*/, const double* sums) const {
        *omega = sums[0] > 0 ? read_dot<T>(sums + 1) / sums[0] : Wide<T>{};
    }
};

/// z += omega direction; next_r = r - omega t
template <class T>
struct Update {
    static constexpr int sum_count = 0;
    const T* direction;
    const T* t;
    const T* r;
    const Wide<T>* step;
    bool first;
    T* z;
    T* next_r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        const T omega = scalar_cast<T>(*step);
        z[i] = (first ? T{} : z[i]) + omega * direction[i];
        next_r[i] = r[i] - omega * t[i];
    }
};

/// A rough solution of A z = v, by a few steps of the minimal residual method (Saad, Iterative
/// Methods, 5.3.2).
template <class Executor>
class MinimalResidual final : public Operator<Executor> {
    using T = typename Executor::Scalar;

public:
    MinimalResidual(System<Executor>& system, int steps)
        : Operator<Executor>(system.size(), system.size()),
          a_(system.a),
          inverse_(system.inverse),
          steps_(steps),
          r_(system.new_vector()),
          direction_(system.twin_of(r_)),
          t_(system.new_vector()),
          omega_(system.template allocate<Wide<T>>(1)) {}

    void apply(Executor& executor, const T* v, T* z) const override {
        for (int step = 0; step < steps_; ++step) {
            const T* const r = step == 0 ? v : r_;
            const T* const direction = inverse_ ? direction_ : r;
            if (inverse_) {
                inverse_->apply(executor, r, direction_);
            }
            a_->apply(executor, direction, t_);
            executor.run(StepLength<T>{t_, r, omega_}, this->rows());
            executor.run(Update<T>{direction, t_, r, omega_, step == 0, z, r_}, this->rows());
        }
    }

private:
    SharedOperator<Executor> a_;
    SharedOperator<Executor> inverse_;
    int steps_;
    T* r_;
    T* direction_;
    T* t_;
    Wide<T>* omega_;
};

} // namespace fgmres

struct Fgmres {
    static constexpr std::array options{
        restart_option,
        OptionSpec{"inner-steps", "Inner steps",
                   "Flexible GMRES: minimal residual steps in each preconditioning.", 0, 100, 0}};
    static constexpr MethodDescriptor descriptor{
        .name = "fgmres",
        .title = "Flexible GMRES",
        .help = "GMRES with a preconditioner that may vary, such as an inner iteration.",
        .needs = Needs::square,
        .options = options,
        .restarts = true,
        .petsc = {"-ksp_type fgmres -ksp_gmres_restart {restart} -ksp_pc_side right"}};

    template <class Executor>
    struct Solver : gmres::Solver<Executor> {
        explicit Solver(System<Executor>& system) : gmres::Solver<Executor>(with_inner_steps(system), true) {}
    };

    template <class Executor>
    static System<Executor>& with_inner_steps(System<Executor>& system) {
        if (const int steps = system.iteration.options.whole(options[1]); steps > 0) {
            system.inverse = std::make_shared<fgmres::MinimalResidual<Executor>>(system, steps);
        }
        return system;
    }
};

} // namespace sparsescope::krylov
