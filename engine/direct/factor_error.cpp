#include "engine/direct/factor_error.hpp"

#include "engine/core/random.hpp"
#include "engine/core/triplets.hpp"
#include "engine/linalg/eigen_view.hpp"
#include "engine/linalg/residual.hpp"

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

} // namespace sparsescope
