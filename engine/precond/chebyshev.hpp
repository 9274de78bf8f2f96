#pragma once

#include "engine/precond/jacobi.hpp"

namespace sparsescope::precond {

/// Gershgorin's bound on the eigenvalues of D⁻¹ A. An interval that ends there keeps the preconditioner
/// positive definite.
struct EigenvalueBound {
    double upper;

    explicit EigenvalueBound(const Matrix& a);
    static Count bytes() { return sizeof upper; }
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

/// Chebyshev iteration on A z = r from z = 0 (Saad, Iterative Methods, algorithm 12.1). It applies the
/// polynomial in D⁻¹ A that is nearest to 1 / x on an interval.
template <class Executor>
class ChebyshevPolynomial final : public Operator<Executor> {
    using T = typename Executor::Scalar;

public:
    ChebyshevPolynomial(Executor& executor, SharedOperator<Executor> a,
                        SharedOperator<Executor> inverse_diagonal, int degree, double upper)
        : Operator<Executor>(a->rows(), a->cols()),
          a_(std::move(a)),
          inverse_diagonal_(std::move(inverse_diagonal)),
          degree_(degree),
          upper_(upper),
          other_term_(executor.template zeros<T>(this->rows())),
          product_(executor.template zeros<T>(this->rows())) {}

    void apply(Executor& executor, const T* r, T* out) const override {
        // Over an interval of this ratio, the polynomial cuts the error to about a quarter.
        const double lower = upper_ / ((degree_ + 1.0) * (degree_ + 1.0));
        const double centre = (upper_ + lower) / 2;
        const double radius = (upper_ - lower) / 2;
        const T* const d = inverse_diagonal_->diagonal();
        T* z = degree_ % 2 == 0 ? out : other_term_.data();
        T* other = degree_ % 2 == 0 ? other_term_.data() : out;
        executor.run(FirstTerm<T>{d, r, 1 / centre, z}, this->rows());
        double rho = radius / centre;
        for (int term = 0; term < degree_; ++term) {
            const double next = 1 / (2 * centre / radius - rho);
            executor.apply(*a_, z, product_.data(),
                           NextTerm<T>{d, r, z, next * rho, 2 * next / radius, term > 0, other});
            rho = next;
            std::swap(z, other);
        }
    }

private:
    SharedOperator<Executor> a_;
    SharedOperator<Executor> inverse_diagonal_;
    int degree_;
    double upper_;
    Array<T> other_term_;
    Array<T> product_;
};

struct Chebyshev {
    static constexpr std::array options{OptionSpec{
        "degree", "Chebyshev degree", "The products in one application of the polynomial.", 1, 100, 4}};
    static constexpr PreconditionerDescriptor descriptor{
        .name = "chebyshev",
        .title = "Chebyshev",
        .help = "A polynomial in the matrix: only products, which suits a GPU.",
        .needs = Needs::hermitian,
        .options = options,
        .raced_on = {.definite = true},
        .petsc = {"-pc_type ksp -ksp_ksp_type chebyshev -ksp_ksp_max_it {degree+1} -ksp_ksp_norm_type none "
                  "-ksp_pc_type jacobi",
                  "PETSc estimates its own interval for the polynomial."},
        .scipy = {Jacobi::descriptor.scipy.code,
                  "SciPy has no Chebyshev preconditioner, so this uses Jacobi."}};

    template <class Executor>
    static Built<Executor> build(const SetUp<Executor>& set_up) {
        Built<Executor> built = set_up.keep([&] { return invert_diagonal(set_up, true); });
        if (built.report.succeeded) {
            Executor& executor = set_up.executor;
            const EigenvalueBound bound = executor.timings.measure(
                Phase::factor, [&] { return set_up.keep([&] { return EigenvalueBound(set_up.a); }); });
            built.inverse = std::make_shared<ChebyshevPolynomial<Executor>>(
                executor, set_up.matrix(), built.inverse, set_up.options.whole(options[0]), bound.upper);
        }
        return built;
    }
};

} // namespace sparsescope::precond
