#pragma once

#include "engine/solve/krylov/inner.hpp"

#include <optional>

// Restarted GMRES (Saad and Schultz, 1986) with modified Gram-Schmidt and Givens rotations.
// It is preconditioned on the right, so the least-squares residual is the system's own.
// The flexible form (Saad, 1993) keeps each preconditioned vector, so that the preconditioner may vary.
// With weights W for the rows, the basis is that of W A M⁻¹ W⁻¹, and |W r| is what it minimises.
namespace sparsescope::krylov {
namespace gmres {

/// The least-squares problem of one cycle, min |g - R y|.
template <class T>
struct Projection {
    Wide<T>* packed; ///< R's upper triangle, column by column.
    Wide<T>* g;      ///< Back substitution turns it into y.
    Wide<T>* sine;
    double* cosine;

    [[nodiscard]] SPARSESCOPE_PORTABLE Wide<T>* column(int j) const { return packed + j * (j + 1) / 2; }

    /// Rotates Hessenberg column j, whose entry below the diagonal is `below`, into R.
    /// False if that leaves R singular.
    [[nodiscard]] SPARSESCOPE_PORTABLE bool rotate_in(int j, double below) const {
        Wide<T>* const h = column(j);
        Wide<T> top = h[0];
        for (int k = 0; k < j; ++k) {
            const Wide<T> next = h[k + 1];
            h[k] = cosine[k] * top + sine[k] * next;
            top = cosine[k] * next - conjugate(sine[k]) * top;
        }
        const double magnitude = std::hypot(real_part(top), imaginary_part(top));
        const double length = std::hypot(magnitude, below);
        if (length == 0) {
            return false;
        }
        const Wide<T> phase = magnitude == 0 ? Wide<T>(1) : top / magnitude;
        cosine[j] = magnitude / length;
        sine[j] = phase * (below / length);
        h[j] = phase * length;
        g[j + 1] = -conjugate(sine[j]) * g[j];
        g[j] *= cosine[j];
        return true;
    }

    SPARSESCOPE_PORTABLE void back_substitute(int columns) const {
        for (int j = columns - 1; j >= 0; --j) {
            const Wide<T>* const r = column(j);
            const Wide<T> y = g[j] / r[j];
            g[j] = y;
            for (int k = 0; k < j; ++k) {
                g[k] -= y * r[k];
            }
        }
    }
};

/// w = W (b - A x); beta = 1 / |w|
template <class T>
struct OpenCycle {
    static constexpr int sum_count = 1;
    const T* b;
    T* w;
    Projection<T> projection;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, T product, double* sums) const {
        const T residual = scalar_cast<T>(state.weighted(b[i] - product, i));
        sums[0] += squared_magnitude(residual);
        w[i] = residual;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        const double norm = std::sqrt(sums[0]);
        if (norm <= state.target) {
            state.outcome = StopReason::converged;
        }
        projection.g[0] = norm;
        state.beta = state.divide(1, norm);
    }
};

/// v = beta w; and W⁻¹ v, if there are weights.
template <class T>
struct Normalise {
    static constexpr int sum_count = 0;
    const T* w;
    T* v;
    T* unweighted;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        const T v_i = scalar_cast<T>(real_part(state.beta) * scalar_cast<Wide<T>>(w[i]));
        v[i] = v_i;
        if (unweighted != nullptr) {
            unweighted[i] = scalar_cast<T>(state.unweighted(v_i, i));
        }
    }
};

/// alpha = h = v'w
template <class T>
struct Project {
    static constexpr int sum_count = dot_width<T>;
    const T* v;
    Wide<T>* h;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, T w, double* sums) const {
        add_dot(sums, v[i], w);
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.alpha = *h = read_dot<T>(sums);
    }
};

/// w = W A z, and the first projection.
template <class T>
struct WeighAndProject : Project<T> {
    T* w;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, T product, double* sums) const {
        if (state.weights != nullptr) {
            w[i] = product = scalar_cast<T>(state.weighted(product, i));
        }
        Project<T>::operator()(state, i, product, sums);
    }
};

/// w -= alpha previous, and the next projection in the same reading of w.
template <class T>
struct SubtractAndProject : Project<T> {
    const T* previous;
    T* w;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T w_i = w[i] - scalar_cast<T>(state.alpha) * previous[i];
        Project<T>::operator()(state, i, w_i, sums);
        w[i] = w_i;
    }
};

/// w -= alpha previous; beta = 1 / |w|; and column j is complete.
template <class T>
struct CloseColumn {
    static constexpr int sum_count = 1;
    const T* previous;
    T* w;
    Projection<T> projection;
    int j;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T w_i = w[i] - scalar_cast<T>(state.alpha) * previous[i];
        sums[0] += squared_magnitude(w_i);
        w[i] = w_i;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        const double norm = std::sqrt(sums[0]);
        if (!is_finite(norm) || !projection.rotate_in(j, norm)) {
            state.outcome = is_finite(norm) ? StopReason::zero_divisor : StopReason::not_finite;
            return;
        }
        state.columns = j + 1;
        state.record(std::sqrt(squared_magnitude(projection.g[j + 1])));
        state.beta = state.divide(1, norm);
    }
};

/// y = R⁻¹ g. It has scalar work only.
template <class T>
struct SolveProjection {
    static constexpr int sum_count = 1;
    Projection<T> projection;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index /*i*/, double* /*sums*/) const {}
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* /*sums*/) const {
        projection.back_substitute(state.columns);
        state.solved_columns = state.columns;
        state.columns = 0;
        state.alpha = 1;
    }
};

/// w = W⁻¹ V y, or Z y in the flexible form.
template <class T>
struct Combine {
    static constexpr int sum_count = 0;
    const T* basis;
    Count stride;
    const Wide<T>* y;
    bool flexible;
    T* w;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        T sum{};
        for (int k = 0; k < state.solved_columns; ++k) {
            sum += scalar_cast<T>(y[k]) * basis[k * stride + i];
        }
        w[i] = flexible ? sum : scalar_cast<T>(state.unweighted(sum, i));
    }
};

} // namespace gmres

template <class Executor>
class Gmres {
    using T = typename Executor::Scalar;

public:
    /// `x` must be zero. With `inner_steps`, even 0, it is the flexible form.
    Gmres(Executor& executor, const T* b, T* x, int restart, bool weighted, std::optional<int> inner_steps)
        : executor_(executor),
          inverse_(executor),
          restart_(restart),
          flexible_(inner_steps && (*inner_steps > 0 || !inverse_.is_identity())),
          stride_((executor.size() + Count{31}) / 32 * 32 + 32),
          b_(b),
          x_(x),
          basis_(executor.template allocate<T>(stride_ * restart)),
          w_(executor.template allocate<T>(stride_)),
          unweighted_(weighted ? new_vector(executor) : nullptr),
          z_(flexible_ ? executor.template allocate<T>(stride_ * restart) : inverse_.twin_of(w_)),
          projection_{executor.template allocate<Wide<T>>(restart * (restart + 1) / 2),
                      executor.template allocate<Wide<T>>(restart + 1),
                      executor.template allocate<Wide<T>>(restart),
                      executor.template allocate<double>(restart)} {
        if (inner_steps > 0) {
            inner_.emplace(executor, *inner_steps);
        }
    }

    [[nodiscard]] int period() const { return restart_; }

    void step(int j) {
        if (j == 0) {
            executor_.multiply(x_, w_, gmres::OpenCycle<T>{b_, w_, projection_});
        }
        executor_.run(gmres::Normalise<T>{w_, v(j), unweighted_});
        const T* const u = unweighted_ != nullptr ? unweighted_ : v(j);
        T* const room = flexible_ ? z_ + j * stride_ : z_;
        const T* const z = inner_ ? inner_->apply(inverse_, u, room) : inverse_.apply(u, room);
        Wide<T>* const h = projection_.column(j);
        executor_.multiply(z, w_, gmres::WeighAndProject<T>{{v(0), h}, w_});
        for (int k = 1; k <= j; ++k) {
            executor_.run(gmres::SubtractAndProject<T>{{v(k), h + k}, v(k - 1), w_});
        }
        executor_.run(gmres::CloseColumn<T>{v(j), w_, projection_, j});
        if (j + 1 == restart_) {
            update_solution();
        }
    }

    void conclude(const State<T>& last) {
        if (last.columns > 0) {
            update_solution();
        }
    }

private:
    [[nodiscard]] T* v(int k) const { return basis_ + k * stride_; }

    /// x += M⁻¹ V y
    void update_solution() {
        executor_.run(gmres::SolveProjection<T>{projection_});
        executor_.run(gmres::Combine<T>{flexible_ ? z_ : basis_, stride_, projection_.g, flexible_, w_});
        executor_.run(TakeStep<T>{flexible_ ? w_ : inverse_.apply(w_, z_), x_});
    }

    Executor& executor_;
    Inverse<Executor> inverse_;
    std::optional<InnerIteration<Executor>> inner_;
    int restart_;
    bool flexible_;
    Count stride_; ///< Aligned, and off any power of two, at which the basis vectors would share cache sets.
    const T* b_;
    T* x_;
    T* basis_;
    T* w_;
    T* unweighted_;
    T* z_; ///< M⁻¹ v; in the flexible form, of every v.
    gmres::Projection<T> projection_;
};

} // namespace sparsescope::krylov
