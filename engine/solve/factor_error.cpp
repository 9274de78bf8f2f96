#include "engine/solve/factor_error.hpp"

#include "engine/core/random.hpp"
#include "engine/core/triplets.hpp"
#include "engine/solve/eigen_view.hpp"
#include "engine/solve/verdict.hpp"

namespace sparsescope {
namespace {

Count products_in(const Pattern& lower, const Pattern& upper) {
    Count products = 0;
    for (const Index column : lower.columns) {
        products += upper.row_length(column);
    }
    return products;
}

/// For z of random signs, the mean of |E z|² is the squared Frobenius norm of E (Hutchinson, 1990).
double estimated_difference(const Matrix& a, const Matrix& lower, const Matrix& upper) {
    constexpr int probes = 4;
    double total = 0;
    for (int probe = 0; probe < probes; ++probe) {
        Buffer<double> signs(a.cols());
        for (Index j = 0; j < a.cols(); ++j) {
            signs[j] = uniform(probe, j) < 0.5 ? -1 : 1;
        }
        const Vector z(std::move(signs));
        total = std::hypot(total,
                           judge(lower, reference_product(upper, z), reference_product(a, z)).residual_norm);
    }
    return total / std::sqrt(probes);
}

double exact_difference(const Matrix& a, const Matrix& lower, const Matrix& upper) {
    return lower.visit([&]<class T>(const Csr<T>& l) {
        EigenSparse<T> difference = eigen_view(l) * eigen_view(upper.as<T>());
        difference -= eigen_view(a.as<T>());
        return difference.coeffs().matrix().stableNorm();
    });
}

} // namespace

Matrix adjoint(const Matrix& matrix) {
    Matrix transposed = transpose(matrix);
    if (!matrix.is_complex()) {
        return transposed;
    }
    Buffer<Complex> values = *transposed.values().as<Complex>();
    eigen_view(values) = eigen_view(values).conjugate();
    return {transposed.shared_pattern(), Vector(std::move(values))};
}

FactorError factor_error(const Matrix& a, const Factors& factors, Count most_products) {
    if (a.nnz() == 0) {
        return {};
    }
    const Matrix upper = factors.upper ? *factors.upper : adjoint(factors.lower);
    const bool estimated = products_in(factors.lower.pattern(), upper.pattern()) > most_products;
    const double difference = (estimated ? estimated_difference : exact_difference)(a, factors.lower, upper);
    return {difference / norm(a.values()), estimated};
}

} // namespace sparsescope
