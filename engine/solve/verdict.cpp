#include "engine/solve/verdict.hpp"

#include "engine/core/parallel.hpp"
#include "engine/solve/eigen_view.hpp"

namespace sparsescope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The largest of `magnitude(i)`, or infinity if one is not finite.
template <class Magnitude>
double largest(Index count, const Magnitude& magnitude) {
    const auto largest_in = [&](Index begin, Index end) {
        double found = 0;
        for (Index i = begin; i < end; ++i) {
            const double value = magnitude(i);
            found = std::isnan(value) ? infinity : std::max(found, value);
        }
        return found;
    };
    return parallel_reduce(Ranges(count), 0.0, largest_in, std::ranges::max);
}

double infinity_norm(const Vector& vector) {
    return vector.visit([&](const auto& values) {
        return largest(vector.size(), [&](Index i) { return std::abs(values[i]); });
    });
}

double infinity_norm(const Matrix& matrix) {
    return matrix.visit([&](const auto& a) {
        const auto view = eigen_view(a);
        return largest(matrix.rows(), [&](Index i) { return view.row(i).cwiseAbs().sum(); });
    });
}

/// b - A x, or A x if there is no b.
template <class T>
Vector apply(const Matrix& matrix, const Vector& x, const Vector* b) {
    const SharedBuffer<T> x_values = x.as<T>();
    const SharedBuffer<T> b_values = b != nullptr ? b->as<T>() : nullptr;
    const Csr<T> a = matrix.as<T>();
    Buffer<T> result(matrix.rows());
    parallel_ranges(Ranges(matrix.rows()), [&](Index begin, Index end) {
        auto part = eigen_view(result).segment(begin, end - begin);
        part.noalias() = eigen_view(a).middleRows(begin, end - begin) * eigen_view(*x_values);
        if (b_values) {
            part = eigen_view(*b_values).segment(begin, end - begin) - part;
        }
    });
    return Vector(std::move(result));
}

Vector apply(const Matrix& a, const Vector& x, const Vector* b) {
    const bool complex = a.is_complex() || x.is_complex() || (b != nullptr && b->is_complex());
    return complex ? apply<Complex>(a, x, b) : apply<double>(a, x, b);
}

double ratio(double part, double whole) {
    if (part == 0 || std::isinf(part)) {
        return part;
    }
    return part / whole;
}

} // namespace

double norm(const Vector& vector) {
    if (first_non_finite(vector) < vector.size()) {
        return infinity;
    }
    return vector.visit([&](const auto& values) {
        const auto norm_of = [&](Index begin, Index end) {
            return eigen_view(values).segment(begin, end - begin).stableNorm();
        };
        return parallel_reduce(Ranges(vector.size()), 0.0, norm_of,
                               [](double a, double b) { return std::hypot(a, b); });
    });
}

Verdict judge(const Matrix& a, const Vector& x, const Vector& b) {
    Verdict verdict{apply(a, x, &b)};
    const double x_norm = infinity_norm(x);
    if (std::isinf(x_norm)) { // An empty column would hide it from the residual.
        verdict.residual_norm = verdict.relative_residual = verdict.backward_error = infinity;
        return verdict;
    }
    verdict.residual_norm = norm(verdict.residual);
    verdict.relative_residual = ratio(verdict.residual_norm, norm(b));
    verdict.backward_error =
        ratio(infinity_norm(verdict.residual), infinity_norm(a) * x_norm + infinity_norm(b));
    return verdict;
}

Verdict judge_zero(const Vector& b) {
    const double b_norm = norm(b);
    const double relative = b_norm == 0 ? 0 : 1;
    return {b, b_norm, relative, relative};
}

Vector reference_product(const Matrix& a, const Vector& x) {
    return apply(a, x, nullptr);
}

} // namespace sparsescope
