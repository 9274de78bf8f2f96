#include "engine/direct/factor_checks.hpp"

#include "engine/core/random.hpp"
#include "engine/core/triplets.hpp"
#include "engine/linalg/eigen_view.hpp"
#include "engine/linalg/residual.hpp"
#include "engine/ordering/scaling.hpp"

#include <utility>

namespace sparsescope {
namespace {

Count products_in(const Pattern& lower, const Pattern& upper) {
    Count products = 0;
    for (const Index column : lower.columns) {
        products += upper.row_length(column);
    }
    return products;
}

double exact_difference(const Matrix& a, const Matrix& lower, const Matrix& upper) {
    return lower.visit([&]<class T>(const Csr<T>& l) {
        EigenSparse<T> difference = eigen_view(l) * eigen_view(upper.as<T>());
        difference -= eigen_view(a.as<T>());
        return difference.coeffs().matrix().stableNorm();
    });
}

double one_norm(const Matrix& a) {
    Buffer<double> sums(a.cols(), 0.0);
    a.values().visit([&](const auto& values) {
        for (Index k = 0; k < a.nnz(); ++k) {
            sums[a.pattern().columns[k]] += std::abs(values[k]);
        }
    });
    return std::ranges::max(sums);
}

double one_norm(const Vector& x) {
    const double sum = x.visit([](const auto& values) { return eigen_view(values).cwiseAbs().sum(); });
    return std::isnan(sum) ? std::numeric_limits<double>::infinity() : sum;
}

Vector signs(const Vector& x) {
    return x.visit([]<class T>(Buffer<T> values) {
        for (T& value : values) {
            value = value == T{} ? T(1) : value / std::abs(value);
        }
        return Vector(std::move(values));
    });
}

Index largest_at(const Vector& x) {
    return x.visit([](const auto& values) {
        return static_cast<Index>(
            std::ranges::max_element(values, {}, [](auto value) { return std::abs(value); }) -
            values.begin());
    });
}

} // namespace

// For z of random signs, the mean of |E z|² is the squared Frobenius norm of E (Hutchinson, 1990).
FactorError probe_error(const Matrix& a, const std::function<double(const Vector& z)>& difference) {
    constexpr int probes = 4;
    double total = 0;
    for (int probe = 0; probe < probes; ++probe) {
        Buffer<double> signs(a.cols());
        for (Index j = 0; j < a.cols(); ++j) {
            signs[j] = uniform(probe, j) < 0.5 ? -1 : 1;
        }
        total = std::hypot(total, difference(Vector(std::move(signs))));
    }
    return {total == 0 ? 0 : total / std::sqrt(probes) / norm(a.values()), true};
}

FactorError factor_error(const Matrix& a, const Factors& factors, Count most_products) {
    if (a.nnz() == 0) {
        return {};
    }
    const Matrix upper = factors.upper ? *factors.upper : adjoint(factors.lower);
    if (products_in(factors.lower.pattern(), upper.pattern()) <= most_products) {
        return {exact_difference(a, factors.lower, upper) / norm(a.values())};
    }
    return probe_error(a, [&](const Vector& z) {
        return norm(residual_of(factors.lower, reference_product(upper, z), reference_product(a, z)));
    });
}

double estimate_condition(const Matrix& a, const InverseProduct& inverse) {
    constexpr int most_steps = 5;
    const Index size = a.rows();
    Buffer<double> x(size, 1.0 / size);
    double estimate = 0;
    for (int step = 0; step < most_steps; ++step) {
        const Vector y = inverse(Vector(x), Operation::plain);
        const double before = std::exchange(estimate, std::max(estimate, one_norm(y)));
        if (estimate == before || std::isinf(estimate)) {
            break;
        }
        std::ranges::fill(x, 0);
        x[largest_at(inverse(signs(y), Operation::adjoint))] = 1;
    }
    // A last vector of alternating signs catches matrices that mislead the search.
    for (Index i = 0; i < size; ++i) {
        x[i] = (i % 2 == 0 ? 1 : -1) * (1 + static_cast<double>(i) / size);
    }
    const Vector last(std::move(x));
    return one_norm(a) * std::max(estimate, one_norm(inverse(last, Operation::plain)) / one_norm(last));
}

double estimate_row_scaled_condition(const Matrix& a, const InverseProduct& inverse) {
    const Scales scales = compute_scales(a, Scaling::rows, Keeping::nothing);
    const auto unscaled = [&](const Vector& x) {
        return x.visit([&]<class T>(Buffer<T> values) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i] /= (*scales.rows)[i];
            }
            return Vector(std::move(values));
        });
    };
    return estimate_condition(scaled(a, scales), [&](const Vector& b, Operation operation) {
        return operation == Operation::plain ? inverse(unscaled(b), operation)
                                             : unscaled(inverse(b, operation));
    });
}

InverseProduct inverse_of(const Factors& factors) {
    return [factors](const Vector& b, Operation operation) {
        return factors.lower.visit([&]<class T>(const Csr<T>& lower) {
            Buffer<T> values = *b.as<T>();
            auto x = eigen_view(values);
            const auto l = eigen_view(lower);
            // L' x = y is Lᵀ conj(x) = conj(y).
            const auto solve_adjoint = [&x](const auto& transposed_triangle) {
                x = x.conjugate();
                transposed_triangle.solveInPlace(x);
                x = x.conjugate();
            };
            const Csr<T> upper = factors.upper.value_or(Matrix()).as<T>();
            const auto u = eigen_view(upper);
            if (factors.upper && operation == Operation::adjoint) {
                solve_adjoint(u.transpose().template triangularView<Eigen::Lower>());
            } else {
                l.template triangularView<Eigen::Lower>().solveInPlace(x);
            }
            if (factors.upper && operation == Operation::plain) {
                u.template triangularView<Eigen::Upper>().solveInPlace(x);
            } else {
                solve_adjoint(l.transpose().template triangularView<Eigen::Upper>());
            }
            return Vector(std::move(values));
        });
    };
}

} // namespace sparsescope
