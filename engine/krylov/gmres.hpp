#pragma once

#include "engine/krylov/system.hpp"

// Restarted GMRES (Saad and Schultz, 1986) with modified Gram-Schmidt and Givens rotations.
// It is preconditioned on the right, so the least-squares residual is the system's own.
// The flexible form (Saad, 1993) keeps each preconditioned vector, so that the preconditioner may vary.
// With weights W for the rows, the basis is that of W A M⁻¹ W⁻¹, and |W r| is what it minimises.
namespace sparsescope::krylov {

inline constexpr OptionSpec restart_option{
    "restart", "GMRES restart", "Iterations between restarts. Each keeps one more vector.", 1, 1000, 30};

/// Never longer than the system or the run.
inline int cycle_length(const Iteration& iteration, Index size) {
    return std::min({iteration.options.whole(restart_option), size, iteration.limit});
}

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

template <class Executor>
class Solver {
    using T = typename Executor::Scalar;

public:
    explicit Solver(System<Executor>& system, bool flexible = false)
        : system_(system),
          restart_(cycle_length(system.iteration, system.size())),
          flexible_(flexible && system.inverse),
          stride_((system.size() + Count{31}) / 32 * 32 + 32),
          b_(system.b.data()),
          x_(system.x.data()),
          basis_(system.template allocate<T>(stride_ * restart_)),
          w_(system.template allocate<T>(stride_)),
          unweighted_(system.iteration.weights ? system.new_vector() : nullptr),
          z_(flexible_ ? system.template allocate<T>(stride_ * restart_) : system.twin_of(w_)),
          projection_{system.template allocate<Wide<T>>(restart_ * (restart_ + 1) / 2),
                      system.template allocate<Wide<T>>(restart_ + 1),
                      system.template allocate<Wide<T>>(restart_),
                      system.template allocate<double>(restart_)} {}

    [[nodiscard]] int period() const { return restart_; }

    void step(int j) {
        if (j == 0) {
            system_.multiply(x_, w_, OpenCycle<T>{b_, w_, projection_});
        }
        system_.run(Normalise<T>{w_, v(j), unweighted_});
        const T* const u = unweighted_ != nullptr ? unweighted_ : v(j);
        T* const room = flexible_ ? z_ + j * stride_ : z_;
        const T* const z = system_.precondition(u, room);
        Wide<T>* const h = projection_.column(j);
        system_.multiply(z, w_, WeighAndProject<T>{{v(0), h}, w_});
        for (int k = 1; k <= j; ++k) {
            system_.run(SubtractAndProject<T>{{v(k), h + k}, v(k - 1), w_});
        }
        system_.run(CloseColumn<T>{v(j), w_, projection_, j});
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
        system_.run(SolveProjection<T>{projection_});
        system_.run(Combine<T>{flexible_ ? z_ : basis_, stride_, projection_.g, flexible_, w_});
        system_.run(TakeStep<T>{flexible_ ? w_ : system_.precondition(w_, z_), x_});
    }

    System<Executor>& system_;

    int restart_;
    bool flexible_;
    Count stride_; ///< Aligned, and off any power of two, at which the basis vectors would share cache sets.
    const T* b_;
    T* x_;
    T* basis_;
    T* w_;
    T* unweighted_;
    T* z_; ///< M⁻¹ v; in the flexible form, of every v.
    Projection<T> projection_;
};

} // namespace gmres

struct Gmres {
    static constexpr std::array options{restart_option};
    static constexpr MethodDescriptor descriptor{
        .name = "gmres",
        .title = "GMRES",
        .help = "For any square matrix. The residual never grows.",
        .needs = Needs::square,
        .options = options,
        .restarts = true,
        .has_cublas_form = true,
        .raced_on = {.others = true},
        .petsc = {"-ksp_type gmres -ksp_gmres_restart {restart} -ksp_pc_side right"},
        .scipy = {"gmres"}};

    template <class Executor>
    using Solver = gmres::Solver<Executor>;
};

} // namespace sparsescope::krylov
