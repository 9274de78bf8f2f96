#pragma once

#include "engine/krylov/system.hpp"

// Induced dimension reduction, IDR(s), in its biorthogonal form (van Gijzen and Sonneveld, 2011),
// preconditioned on the right. A cycle of s + 1 iterations, with one product each, moves r into a space with
// s fewer dimensions. Every inner product has the rows' weights, so it runs as on a system whose rows are
// scaled by them.
namespace sparsescope::krylov {

inline constexpr OptionSpec shadow_option{
    "shadow-vectors",
    "Shadow vectors",
    "The s of IDR(s). Each one keeps two more vectors, and usually saves iterations.",
    1,
    16,
    4};

namespace idr {

/// Element i of shadow vector j, uniform in [-1, 1). It is SplitMix64's hash of both, so P takes no memory.
SPARSESCOPE_PORTABLE inline double shadow(Index i, int j) {
    std::uint64_t bits = (16 * static_cast<std::uint64_t>(i) + j + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return static_cast<double>(static_cast<std::int32_t>(bits >> 32)) * 0x1p-31;
}

/// The s columns of U and of G = A U, and the small problem in them.
template <class T>
struct Space {
    int s;
    Count stride;
    T* g;
    T* u;
    Wide<T>* m; ///< P'G, which is lower triangular, column by column.
    Wide<T>* f; ///< P'r
    Wide<T>* c;
    Wide<T>* d; ///< P'g for a new column g, and then its coefficients in the earlier columns.

    [[nodiscard]] SPARSESCOPE_PORTABLE Wide<T>& at(int i, int j) const { return m[j * s + i]; }

    /// Element i of the columns [first, last) times their coefficients.
    [[nodiscard]] SPARSESCOPE_PORTABLE T combine(const T* columns, const Wide<T>* coefficients, int first,
                                                 int last, Index i) const {
        T sum{};
        for (int j = first; j < last; ++j) {
            sum += scalar_cast<T>(coefficients[j]) * columns[j * stride + i];
        }
        return sum;
    }

    /// c[k:] = M[k:, k:]⁻¹ f[k:]. In the first cycle G and U are zero, and c has no effect.
    SPARSESCOPE_PORTABLE void solve_for_column(State<T>& state, int k) const {
        for (int i = k; i < s && state.iteration >= s; ++i) {
            Wide<T> rest = f[i];
            for (int j = k; j < i; ++j) {
                rest -= at(i, j) * c[j];
            }
            c[i] = state.divide(rest, at(i, i));
        }
    }

    /// Finds the d for which g - G[:, :k] d is orthogonal to P[:, :k], and with it M[k:, k] and the step
    /// beta.
    SPARSESCOPE_PORTABLE void admit_column(State<T>& state, int k) const {
        for (int i = 0; i < s; ++i) {
            Wide<T> rest = d[i];
            for (int j = 0; j < i && j < k; ++j) {
                rest -= at(i, j) * d[j];
            }
            (i < k ? d[i] : at(i, k)) = i < k ? state.divide(rest, at(i, i)) : rest;
        }
        state.beta = state.divide(f[k], at(k, k));
        for (int i = k + 1; i < s; ++i) {
            f[i] -= state.beta * at(i, k);
        }
    }
};

/// f[j] = P[:, j]'r, or d[j] = P[:, j]'g for the new column k. The last one solves the small problem.
template <class T>
struct Project {
    static constexpr int sum_count = dot_width<T>;
    static constexpr int residual = -1;
    Space<T> space;
    int j;
    int k;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, T value, double* sums) const {
        add_dot(sums, Wide<T>(shadow(i, j)), state.weighted(value, i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        (k == residual ? space.f : space.d)[j] = read_dot<T>(sums);
        if (j + 1 == space.s) {
            k == residual ? space.solve_for_column(state, 0) : space.admit_column(state, k);
        }
    }
};

/// v = r - G[:, k:] c, which is orthogonal to P.
template <class T>
struct LeaveShadow {
    static constexpr int sum_count = 0;
    Space<T> space;
    int k;
    const T* r;
    T* v;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        v[i] = r[i] - space.combine(space.g, space.c, k, space.s, i);
    }
};

/// U[:, k] = omega z + U[:, k:] c, with omega = 1 in the first cycle.
template <class T>
struct NewDirection {
    static constexpr int sum_count = 0;
    Space<T> space;
    int k;
    const T* z;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        space.u[k * space.stride + i] =
            state.iteration < space.s
                ? z[i]
                : scalar_cast<T>(state.omega) * z[i] + space.combine(space.u, space.c, k, space.s, i);
    }
};

/// g -= G[:, :k] d; u -= U[:, :k] d; r -= beta g; x += beta u; rho = r'r
template <class T>
struct InnerStep {
    static constexpr int sum_count = 1;
    Space<T> space;
    int k;
    T* r;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        const T g = space.g[k * space.stride + i] -= space.combine(space.g, space.d, 0, k, i);
        const T u = space.u[k * space.stride + i] -= space.combine(space.u, space.d, 0, k, i);
        const T r_i = r[i] -= scalar_cast<T>(state.beta) * g;
        x[i] += scalar_cast<T>(state.beta) * u;
        sums[0] += squared_magnitude(state.weighted(r_i, i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.rho = sums[0];
        space.solve_for_column(state, k + 1);
        state.record(std::sqrt(sums[0]));
    }
};

/// omega = t'r / t't. Where t and r are nearly orthogonal, it is enlarged as if their cosine were 0.7, which
/// keeps the next coefficients accurate (Sleijpen and van der Vorst, 1995).
template <class T>
struct ChooseOmega {
    static constexpr int sum_count = 1 + dot_width<T>;
    const T* r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, T t, double* sums) const {
        const Wide<T> t_i = state.weighted(t, i);
        sums[0] += squared_magnitude(t_i);
        add_dot(sums + 1, t_i, state.weighted(r[i], i));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        constexpr double least_cosine = 0.7;
        const Wide<T> dot = read_dot<T>(sums + 1);
        const double size = std::hypot(real_part(dot), imaginary_part(dot));
        const double least = least_cosine * std::sqrt(sums[0]) * std::sqrt(real_part(state.rho));
        state.omega = state.divide(size >= least ? dot
                                   : size > 0    ? dot / size * least
                                                 : Wide<T>(least),
                                   sums[0]);
    }
};

/// x += omega z; r -= omega t
template <class T>
struct ReduceDimension {
    static constexpr int sum_count = 1;
    const T* z;
    const T* t;
    T* r;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        x[i] += scalar_cast<T>(state.omega) * z[i];
        const T r_i = r[i] -= scalar_cast<T>(state.omega) * t[i];
        sums[0] += squared_magnitude(state.weighted(r_i, i));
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
          v_(system.new_vector()),
          z_(system.inverse ? system.new_vector() : nullptr) {
        const int s = std::min(system.iteration.options.whole(shadow_option), system.size());
        const Count stride = (system.size() + Count{31}) / 32 * 32 + 32; // Aligned, and off any power of two.
        const auto small = [&](int count) { return system.template allocate<Wide<T>>(count); };
        space_ = {s,
                  stride,
                  system.template allocate<T>(s * stride),
                  system.template allocate<T>(s * stride),
                  small(s * s),
                  small(s),
                  small(s),
                  small(s)};
    }

    [[nodiscard]] int period() const { return space_.s + 1; }

    void step(int k) {
        if (k == space_.s) {
            const T* const z = system_.precondition(r_, z_);
            system_.multiply(z, v_, ChooseOmega<T>{r_});
            system_.run(ReduceDimension<T>{z, v_, r_, x_});
            return;
        }
        if (k == 0) {
            project(r_, 0, Project<T>::residual);
        }
        T* const g = space_.g + k * space_.stride;
        system_.run(LeaveShadow<T>{space_, k, r_, v_});
        system_.run(NewDirection<T>{space_, k, system_.precondition(v_, z_)});
        system_.multiply(space_.u + k * space_.stride, g, Project<T>{space_, 0, k});
        project(g, 1, k);
        system_.run(InnerStep<T>{space_, k, r_, x_});
    }

    void conclude(const State<T>& /*last*/) {}

private:
    void project(const T* vector, int first, int k) {
        for (int j = first; j < space_.s; ++j) {
            system_.run(AfterProduct<T, Project<T>>{{space_, j, k}, vector});
        }
    }

    System<Executor>& system_;
    T* x_;
    T* r_;
    T* v_;
    T* z_; ///< M⁻¹ v
    Space<T> space_{};
};

} // namespace idr

struct Idr {
    static constexpr std::array options{shadow_option};
    static constexpr MethodDescriptor descriptor{
        .name = "idr",
        .title = "IDR(s)",
        .help =
            "For any square matrix. It often converges where BiCGStab does not, with less memory than GMRES.",
        .needs = Needs::square,
        .options = options,
        .raced_on = {.others = true},
        .petsc = {"-ksp_type bcgs -ksp_pc_side right",
                  "PETSc has no IDR(s), so this uses BiCGStab, which is equivalent to IDR(1)."},
        .scipy = {"bicgstab", "SciPy has no IDR(s), so this uses BiCGStab, which is equivalent to IDR(1)."}};

    template <class Executor>
    using Solver = idr::Solver<Executor>;
};

} // namespace sparsescope::krylov
