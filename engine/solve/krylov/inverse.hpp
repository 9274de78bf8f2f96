#pragma once

#include "engine/solve/krylov/passes.hpp"
#include "engine/solve/preconditioning.hpp"

#include <utility>

namespace sparsescope::krylov {
namespace inverse {

/// out = diag(d) in
template <class T>
struct Diagonal {
    static constexpr int sum_count = 0;
    const T* d;
    const T* in;
    T* out;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        out[i] = d[i] * in[i];
    }
};

/// out = diag(blocks) in
template <class T>
struct Blocks {
    static constexpr int sum_count = 0;
    const T* blocks;
    Index block;
    Index size;
    const T* in;
    T* out;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        const Index within = i % block;
        const Index first = i - within;
        T sum{};
        for (Index j = first; j - first < block && j < size; ++j) {
            sum += blocks[Count{j} * block + within] * in[j];
        }
        out[i] = sum;
    }
};

/// z = weight D⁻¹ r
template <class T>
struct FirstTerm {
    static constexpr int sum_count = 0;
    const T* d;
    const T* r;
    double weight;
    T* z;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        z[i] = times(weight, d[i] * r[i]);
    }
};

/// other = z + momentum (z - other) + weight D⁻¹ (r - A z), where `other` held the z before, if any.
template <class T>
struct NextTerm {
    static constexpr int sum_count = 0;
    const T* d;
    const T* r;
    const T* z;
    double momentum;
    double weight;
    bool has_earlier;
    T* other;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, T product,
                                         double* /*sums*/) const {
        const T change = has_earlier ? z[i] - other[i] : z[i];
        other[i] = z[i] + times(momentum, change) + times(weight, d[i] * (r[i] - product));
    }
};

} // namespace inverse

/// Applies M⁻¹ for any preconditioner M.
template <class Executor>
class Inverse {
    using T = typename Executor::Scalar;

public:
    explicit Inverse(Executor& executor) : executor_(executor), how_(executor.preconditioning()) {
        if (how_.polynomial.degree > 0) {
            other_term_ = new_vector(executor);
            product_ = new_vector(executor);
        }
    }

    /// Whether it takes more than a product with a diagonal, which a method can do on the fly.
    [[nodiscard]] bool is_separate() const {
        return how_.has_factors || how_.inverse_blocks != nullptr || how_.polynomial.degree > 0;
    }
    /// Null unless M is diagonal and not the identity.
    [[nodiscard]] const T* diagonal() const { return is_separate() ? nullptr : how_.inverse_diagonal; }
    [[nodiscard]] bool is_identity() const { return !is_separate() && diagonal() == nullptr; }

    /// Room for M⁻¹ in: a new vector, or `in` itself if M is the identity.
    T* twin_of(T* in) { return is_identity() ? in : new_vector(executor_); }

    /// Returns where M⁻¹ in is: in `out`, or in `in` if M is the identity.
    const T* apply(const T* in, T* out) {
        if (how_.has_factors) {
            executor_.apply_factors(in, out);
        } else if (how_.inverse_blocks != nullptr) {
            executor_.run(inverse::Blocks<T>{how_.inverse_blocks, how_.block, executor_.size(), in, out});
        } else if (how_.polynomial.degree > 0) {
            apply_polynomial(in, out);
        } else if (how_.inverse_diagonal != nullptr) {
            executor_.run(inverse::Diagonal<T>{how_.inverse_diagonal, in, out});
        }
        return is_identity() ? in : out;
    }

private:
    /// Chebyshev iteration on A z = r from z = 0 (Saad, Iterative Methods, algorithm 12.1).
    void apply_polynomial(const T* r, T* out) {
        const auto [degree, lower, upper] = how_.polynomial;
        const double centre = (upper + lower) / 2;
        const double radius = (upper - lower) / 2;
        T* z = degree % 2 == 0 ? out : other_term_;
        T* other = degree % 2 == 0 ? other_term_ : out;
        executor_.run(inverse::FirstTerm<T>{how_.inverse_diagonal, r, 1 / centre, z});
        double rho = radius / centre;
        for (int term = 0; term < degree; ++term) {
            const double next = 1 / (2 * centre / radius - rho);
            executor_.multiply(z, product_,
                               inverse::NextTerm<T>{how_.inverse_diagonal, r, z, next * rho,
                                                    2 * next / radius, term > 0, other});
            rho = next;
            std::swap(z, other);
        }
    }

    Executor& executor_;
    Preconditioning<T> how_;
    T* other_term_ = nullptr;
    T* product_ = nullptr;
};

} // namespace sparsescope::krylov
