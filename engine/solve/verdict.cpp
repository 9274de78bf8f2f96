#include "engine/solve/verdict.hpp"

#include "engine/core/parallel.hpp"
#include "engine/solve/eigen_view.hpp"

namespace sparsescope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Both are infinite if a value is not finite.
struct Norms {
    double two = 0;
    double largest = 0;

    template <class Values>
    static Norms of(const Values& values) {
        const double squares = values.squaredNorm();
        if (squares > 1e-280 && squares < 1e280) {
            return {std::sqrt(squares), std::sqrt(values.cwiseAbs2().maxCoeff())};
        }
        return values.allFinite() ? Norms{values.stableNorm(), values.cwiseAbs().maxCoeff()}
                                  : Norms{infinity, infinity};
    }

    static Norms join(Norms a, Norms b) { return {std::hypot(a.two, b.two), std::max(a.largest, b.largest)}; }
};

Norms norms_of(const Vector& vector) {
    return vector.visit([&](const auto& values) {
        const auto of_range = [&](Index begin, Index end) {
            return Norms::of(eigen_view(values).segment(begin, end - begin));
        };
        return parallel_reduce(Ranges(vector.size()), Norms{}, of_range, Norms::join);
    });
}

struct Applied {
    Vector result;
    double matrix_norm = 0; ///< The infinity norm, taken while the rows are in the cache.
};

/// b - A x, or A x if there is no b.
template <class T>
Applied apply(const Matrix& matrix, const Vector& x, const Vector* b) {
    const SharedBuffer<T> x_values = x.as<T>();
    const SharedBuffer<T> b_values = b != nullptr ? b->as<T>() : nullptr;
    const Csr<T> a = matrix.as<T>();
    Buffer<T> result(matrix.rows());
    const auto apply_rows = [&](Index begin, Index end) {
        const auto view = eigen_view(a);
        double widest = 0;
        for (Index i = begin; i < end; ++i) {
            T sum{};
            double magnitudes = 0;
            for (typename decltype(view)::InnerIterator entry(view, i); entry; ++entry) {
                sum += entry.value() * (*x_values)[entry.index()];
                magnitudes += std::abs(entry.value());
            }
            result[i] = b_values ? (*b_values)[i] - sum : sum;
            widest = std::max(widest, magnitudes);
        }
        return widest;
    };
    const double matrix_norm = parallel_reduce(Ranges(matrix.rows()), 0.0, apply_rows, std::ranges::max);
    return {Vector(std::move(result)), matrix_norm};
}

Applied apply(const Matrix& a, const Vector& x, const Vector* b) {
    const bool complex = a.is_complex() || x.is_complex() || (b != nullptr && b->is_complex());
    return complex ? apply<Complex>(a, x, b) : apply<double>(a, x, b);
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
    Buffer<T> residual(a.rows());
    parallel_for(a.rows(), [&](Index i) {
        CompensatedSum real{b[i].real()};
        CompensatedSum imaginary{b[i].imag()};
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
            const Complex entry = -a.values()[k];
            const Complex factor = x[pattern.columns[k]];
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

double ratio(double part, double whole) {
    if (part == 0 || std::isinf(part)) {
        return part;
    }
    return part / whole;
}

} // namespace

double norm(const Vector& vector) {
    return norms_of(vector).two;
}

Verdict judge(const Matrix& a, const Vector& x, const Vector& b) {
    auto [residual, a_norm] = apply(a, x, &b);
    const double x_norm = norms_of(x).largest;
    if (std::isinf(x_norm)) { // An empty column would hide it from the residual.
        return {residual, infinity, infinity, infinity};
    }
    const Norms of_b = norms_of(b);
    Norms of_residual = norms_of(residual);
    const double rounding = std::numeric_limits<double>::epsilon() * a_norm * x_norm;
    if (of_residual.largest < rounding && rounding > 1e-12 * of_b.largest) {
        const Vector exact =
            (residual.is_complex() ? exact_residual<Complex> : exact_residual<double>)(a, x, b);
        if (const Norms of_exact = norms_of(exact); of_exact.two > of_residual.two) {
            residual = exact;
            of_residual = of_exact;
        }
    }
    return {residual, of_residual.two, ratio(of_residual.two, of_b.two),
            ratio(of_residual.largest, a_norm * x_norm + of_b.largest)};
}

Verdict judge_zero(const Vector& b) {
    const double b_norm = norm(b);
    const double relative = b_norm == 0 ? 0 : 1;
    return {b, b_norm, relative, relative};
}

double least_squares_error(const Matrix& a, const Verdict& verdict) {
    if (verdict.residual_norm == 0 || std::isinf(verdict.residual_norm)) {
        return verdict.residual_norm;
    }
    const bool complex = a.is_complex() || verdict.residual.is_complex();
    const auto slope = [&]<class T>(const Csr<T>& csr) {
        const EigenVector<T> direction = eigen_view(*verdict.residual.as<T>()) / verdict.residual_norm;
        EigenVector<T> product = eigen_view(csr).adjoint() * direction;
        const double plain = ratio(product.stableNorm(), norm(a.values()));
        const Buffer<double> norms = column_norms(a);
        for (Index j = 0; j < a.cols(); ++j) {
            product[j] = norms[j] > 0 ? product[j] / norms[j] : T{};
        }
        return std::max(plain, ratio(product.stableNorm(), std::sqrt(a.cols())));
    };
    return complex ? slope(a.as<Complex>()) : slope(a.as<double>());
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
    return apply(a, x, nullptr).result;
}

} // namespace sparsescope
