#include "engine/linalg/residual.hpp"

#include "engine/core/parallel.hpp"
#include "engine/linalg/eigen_view.hpp"

namespace sparsescope {
namespace {

template <class T>
Norms norms_of(std::span<const T> span) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Eigen::Map<const EigenVector<T>> values(span.data(), std::ssize(span));
    const double squares = values.squaredNorm();
    if (squares > 1e-280 && squares < 1e280) {
        return {std::sqrt(squares), std::sqrt(values.cwiseAbs2().maxCoeff())};
    }
    return values.allFinite() ? Norms{values.stableNorm(), values.cwiseAbs().maxCoeff()}
                              : Norms{infinity, infinity};
}

/// b - A x, or A x if there is no b.
template <class T>
Vector apply(const Matrix& matrix, const Vector& x, const Vector* b) {
    const SharedBuffer<T> x_values = x.as<T>();
    const SharedBuffer<T> b_values = b != nullptr ? b->as<T>() : nullptr;
    const Csr<T> a = matrix.as<T>();
    const auto view = eigen_view(a);
    Buffer<T> result(matrix.rows());
    parallel_for(matrix.rows(), [&](Index i) {
        T sum{};
        for (typename decltype(view)::InnerIterator entry(view, i); entry; ++entry) {
            sum += entry.value() * (*x_values)[entry.index()];
        }
        result[i] = b_values ? (*b_values)[i] - sum : sum;
    });
    return Vector(std::move(result));
}

/// A sum of products that keeps its rounding errors (Ogita, Rump and Oishi, 2005).
struct CompensatedSum {
    double sum = 0;
    double error = 0;

    void add(double a, double b) {
        const double product = std::fma(a, b, 0.0); // A plain product might be fused into the sum.
        const double total = sum + product;
        const double part = total - sum;
        error += std::fma(a, b, -product) + ((sum - (total - part)) + (product - part));
        sum = total;
    }
};

template <class T>
Vector exact_residual(const Matrix& a, const Vector& x, const Vector& b) {
    const Pattern& pattern = a.pattern();
    const SharedBuffer<T> entries = a.values().as<T>();
    const SharedBuffer<T> factors = x.as<T>();
    Buffer<T> residual(a.rows());
    parallel_for(a.rows(), [&](Index i) {
        CompensatedSum real{b[i].real()};
        CompensatedSum imaginary{b[i].imag()};
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
            const Complex entry = -(*entries)[k];
            const Complex factor = (*factors)[pattern.columns[k]];
            real.add(entry.real(), factor.real());
            if constexpr (is_complex<T>) {
                real.add(-entry.imag(), factor.imag());
                imaginary.add(entry.real(), factor.imag());
                imaginary.add(entry.imag(), factor.real());
            }
        }
        residual[i] = make_scalar<T>(real.sum + real.error, imaginary.sum + imaginary.error);
    });
    return Vector(std::move(residual));
}

} // namespace

Norms Norms::of(std::span<const double> values) {
    return norms_of(values);
}

Norms Norms::of(std::span<const Complex> values) {
    return norms_of(values);
}

Norms Norms::of(const Vector& vector) {
    return vector.visit([&](const auto& values) {
        const auto of_range = [&](Index begin, Index end) {
            return of(std::span(values).subspan(begin, end - begin));
        };
        return parallel_reduce(Ranges(vector.size()), Norms{}, of_range, join);
    });
}

Norms Norms::join(Norms a, Norms b) {
    return {std::hypot(a.two, b.two), std::max(a.largest, b.largest)};
}

double norm(const Vector& vector) {
    return Norms::of(vector).two;
}

Buffer<double> column_norms(const Matrix& a) {
    Buffer<double> norms(a.cols(), 0.0);
    a.values().visit([&](const auto& values) {
        for (Index k = 0; k < a.nnz(); ++k) {
            double& length = norms[a.pattern().columns[k]];
            length = std::hypot(length, std::abs(values[k]));
        }
    });
    return norms;
}

Vector reference_product(const Matrix& a, const Vector& x) {
    return (a.is_complex() || x.is_complex() ? apply<Complex> : apply<double>)(a, x, nullptr);
}

Vector residual_of(const Matrix& a, const Vector& x, const Vector& b) {
    return (a.is_complex() || x.is_complex() || b.is_complex() ? apply<Complex> : apply<double>)(a, x, &b);
}

Vector exact_residual_of(const Matrix& a, const Vector& x, const Vector& b) {
    const bool complex = a.is_complex() || x.is_complex() || b.is_complex();
    return (complex ? exact_residual<Complex> : exact_residual<double>)(a, x, b);
}

Gradient gradient_of(const Matrix& a, const Vector& residual) {
    const double length = norm(residual);
    if (length == 0 || std::isinf(length)) {
        return {length, length};
    }
    const auto take = [&]<class T>(const Csr<T>& csr) {
        const EigenVector<T> direction = eigen_view(*residual.as<T>()) / length;
        EigenVector<T> product = eigen_view(csr).adjoint() * direction;
        const double size = product.stableNorm();
        if (size == 0) {
            return Gradient{};
        }
        const Buffer<double> norms = column_norms(a);
        for (Index j = 0; j < a.cols(); ++j) {
            product[j] = norms[j] > 0 ? product[j] / norms[j] : T{};
        }
        return Gradient{size, std::max(size / norm(a.values()), product.stableNorm() / std::sqrt(a.cols()))};
    };
    return a.is_complex() || residual.is_complex() ? take(a.as<Complex>()) : take(a.as<double>());
}

} // namespace sparsescope
