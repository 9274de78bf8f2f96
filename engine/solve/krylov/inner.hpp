#pragma once

#include "engine/solve/krylov/inverse.hpp"

// A preconditioner that varies: a few steps of the minimal residual method (Saad, Iterative Methods, 5.3.2).
namespace sparsescope::krylov {
namespace inner {

/// omega = t'r / t't, or 0 if nothing is left to reduce.
template <class T>
struct StepLength {
    static constexpr int sum_count = 1 + dot_width<T>;
    const T* t;
    const T* r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const Wide<T> t_i = state.weighted(t[i], i);
        sums[0] += squared_magnitude(t_i);
        add_dot(sums + 1, t_i, state.weighted(r[i], i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.omega = sums[0] > 0 ? read_dot<T>(sums + 1) / sums[0] : Wide<T>{};
    }
};

/// z += omega direction; next_r = r - omega t
template <class T>
struct Update {
    static constexpr int sum_count = 0;
    const T* direction;
    const T* t;
    const T* r;
    bool first;
    T* z;
    T* next_r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        const T omega = scalar_cast<T>(state.omega);
        z[i] = (first ? T{} : z[i]) + omega * direction[i];
        next_r[i] = r[i] - omega * t[i];
    }
};

} // namespace inner

template <class Executor>
class InnerIteration {
    using T = typename Executor::Scalar;

public:
    InnerIteration(Executor& executor, int steps)
        : executor_(executor),
          steps_(steps),
          r_(new_vector(executor)),
          direction_(new_vector(executor)),
          t_(new_vector(executor)) {}

    /// Leaves a rough solution of A z = v in z.
    const T* apply(Inverse<Executor>& inverse, const T* v, T* z) {
        for (int step = 0; step < steps_; ++step) {
            const T* const r = step == 0 ? v : r_;
            const T* const direction = inverse.apply(r, direction_);
            executor_.multiply(direction, t_);
            executor_.run(inner::StepLength<T>{t_, r});
            executor_.run(inner::Update<T>{direction, t_, r, step == 0, z, r_});
        }
        return z;
    }

private:
    Executor& executor_;
    int steps_;
    T* r_;
    T* direction_;
    T* t_;
};

} // namespace sparsescope::krylov
