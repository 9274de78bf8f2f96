#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#ifdef __CUDACC__
#define SPARSESCOPE_PORTABLE __host__ __device__
#else
#define SPARSESCOPE_PORTABLE
#endif

#define SPARSESCOPE_FOR_EACH_SCALAR(MACRO)                                                                   \
    MACRO(float) MACRO(double) MACRO(std::complex<float>) MACRO(std::complex<double>)

#define SPARSESCOPE_INSTANTIATE(Class)                                                                       \
    template struct Class<float>;                                                                            \
    template struct Class<double>;                                                                           \
    template struct Class<std::complex<float>>;                                                              \
    template struct Class<std::complex<double>>;

namespace sparsescope {

/// A row, a column, or a position among a matrix's entries.
using Index = std::int32_t;
/// A product of indices, or a number of bytes.
using Count = std::int64_t;
using Complex = std::complex<double>;

inline constexpr Index max_index = std::numeric_limits<Index>::max();

enum class Precision { float32, float64 };

/// One of float, double and their complex forms, chosen at run time.
struct ScalarType {
    Precision precision = Precision::float64;
    bool complex = false;

    [[nodiscard]] constexpr Count bytes() const {
        return Count{precision == Precision::float32 ? 4 : 8} * (complex ? 2 : 1);
    }

    [[nodiscard]] constexpr std::string_view name() const {
        if (precision == Precision::float32) {
            return complex ? "complex float" : "float";
        }
        return complex ? "complex double" : "double";
    }
};

/// Calls the template lambda `work` with the C++ type that `type` stands for.
template <class Work>
decltype(auto) dispatch(ScalarType type, const Work& work) {
    if (type.precision == Precision::float32) {
        return type.complex ? work.template operator()<std::complex<float>>()
                            : work.template operator()<float>();
    }
    return type.complex ? work.template operator()<Complex>() : work.template operator()<double>();
}

// The traits and functions below serve std::complex and cuda::std::complex alike.

template <class T>
struct ScalarTraits {
    using Real = T;
    using Wide = double;
};

template <template <class> class ComplexOf, class R>
struct ScalarTraits<ComplexOf<R>> {
    using Real = R;
    using Wide = ComplexOf<double>;
};

template <class T>
using Real = typename ScalarTraits<T>::Real;

/// The double-precision type of the same field as T.
template <class T>
using Wide = typename ScalarTraits<T>::Wide;

template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

template <class T>
inline constexpr ScalarType scalar_type_of{sizeof(Real<T>) == 4 ? Precision::float32 : Precision::float64,
                                           is_complex<T>};

template <class T>
SPARSESCOPE_PORTABLE double real_part(T value) {
    if constexpr (is_complex<T>) {
        return value.real();
    } else {
        return value;
    }
}

template <class T>
SPARSESCOPE_PORTABLE double imaginary_part([[maybe_unused]] T value) {
    if constexpr (is_complex<T>) {
        return value.imag();
    } else {
        return 0;
    }
}

/// A real T drops the imaginary part.
template <class T>
SPARSESCOPE_PORTABLE T make_scalar(double real, [[maybe_unused]] double imaginary = 0) {
    if constexpr (is_complex<T>) {
        return T(static_cast<Real<T>>(real), static_cast<Real<T>>(imaginary));
    } else {
        return static_cast<T>(real);
    }
}

template <class To, class From>
SPARSESCOPE_PORTABLE To scalar_cast(From value) {
    return make_scalar<To>(real_part(value), imaginary_part(value));
}

template <class T>
SPARSESCOPE_PORTABLE T conjugate(T value) {
    if constexpr (is_complex<T>) {
        return T(value.real(), -value.imag());
    } else {
        return value;
    }
}

template <class T>
SPARSESCOPE_PORTABLE double squared_magnitude(T value) {
    if constexpr (is_complex<T>) {
        return real_part(value) * real_part(value) + imaginary_part(value) * imaginary_part(value);
    } else {
        return real_part(value) * real_part(value);
    }
}

template <class T>
SPARSESCOPE_PORTABLE bool is_finite(T value) {
    return std::isfinite(real_part(value)) && std::isfinite(imaginary_part(value));
}

} // namespace sparsescope
