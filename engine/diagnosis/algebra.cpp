#include "engine/diagnosis/algebra.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/random.hpp"
#include "engine/linalg/residual.hpp"

namespace sparsescope {
namespace {

template <class Work>
auto in_field(bool complex, const Work& work) {
    return complex ? work.template operator()<Complex>() : work.template operator()<double>();
}

template <class T, class ValueAt>
Vector tabulate(Index size, const ValueAt& value_at) {
    Buffer<T> values(size);
    parallel_for(size, [&](Index i) { values[i] = value_at(i); });
    return Vector(std::move(values));
}

} // namespace

Complex dot(const Vector& x, const Vector& y) {
    return in_field(x.is_complex() || y.is_complex(), [&]<class T>() {
        const auto of_part = [left = x.as<T>(), right = y.as<T>()](Index begin, Index end) {
            T sum{};
            for (Index i = begin; i < end; ++i) {
                sum += conjugate((*left)[i]) * (*right)[i];
            }
            return sum;
        };
        return Complex(parallel_reduce(Ranges(x.size()), T{}, of_part, std::plus{}));
    });
}

Vector plus(const Vector& x, Complex factor, const Vector& y) {
    return in_field(x.is_complex() || y.is_complex() || factor.imag() != 0, [&]<class T>() {
        return tabulate<T>(x.size(), [left = x.as<T>(), right = y.as<T>(), c = scalar_cast<T>(factor)](
                                         Index i) { return (*left)[i] + c * (*right)[i]; });
    });
}

Vector times(Complex factor, const Vector& x) {
    return in_field(x.is_complex() || factor.imag() != 0, [&]<class T>() {
        return tabulate<T>(
            x.size(), [values = x.as<T>(), c = scalar_cast<T>(factor)](Index i) { return c * (*values)[i]; });
    });
}

Vector times(const SharedBuffer<double>& scales, const Vector& x) {
    return !scales ? x : x.visit([&]<class T>(const Buffer<T>& values) {
        return tabulate<T>(x.size(), [&](Index i) { return (*scales)[i] * values[i]; });
    });
}

Buffer<double> real_parts(const Vector& x) {
    Buffer<double> parts(x.size());
    x.visit([&](const auto& values) {
        parallel_for(x.size(), [&](Index i) { parts[i] = real_part(values[i]); });
    });
    return parts;
}

Vector normalised(const Vector& x) {
    const double length = norm(x);
    return std::isnormal(length) ? times(1 / length, x) : x;
}

Index largest_element(const Vector& x) {
    return x.visit([](const auto& values) {
        return static_cast<Index>(
            std::ranges::max_element(values, {}, [](auto value) { return std::abs(value); }) -
            values.begin());
    });
}

Vector random_vector(Index size, std::uint64_t seed) {
    return tabulate<double>(size, [seed](Index i) { return 2 * uniform(seed, i) - 1; });
}

Matrix plus_diagonal(const Matrix& a, const Vector& d) {
    const Pattern& pattern = a.pattern();
    return in_field(a.is_complex() || d.is_complex(), [&]<class T>() {
        const auto describe = [&, values = a.values().as<T>(), shifts = d.as<T>()](Index i,
                                                                                   const auto& emit) {
            const Index middle = pattern.lower_bound(i, i);
            const bool stored = pattern.find(i, i) != Pattern::absent;
            for (Index k = pattern.row_start[i]; k < middle; ++k) {
                emit(pattern.columns[k], (*values)[k]);
            }
            if (stored || (*shifts)[i] != T{}) {
                emit(i, (*shifts)[i] + (stored ? (*values)[middle] : T{}));
            }
            for (Index k = middle + (stored ? 1 : 0); k < pattern.row_start[i + 1]; ++k) {
                emit(pattern.columns[k], (*values)[k]);
            }
        };
        return build_rows<T>(a.rows(), a.cols(), describe);
    });
}

} // namespace sparsescope
