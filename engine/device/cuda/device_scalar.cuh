#pragma once

#include "engine/core/scalar.hpp"

#include <cuda/std/complex>

#include <bit>

namespace sparsescope::gpu {

/// The type that kernels use for T. The two have the same layout.
template <class T>
using Native = std::conditional_t<is_complex<T>, cuda::std::complex<Real<T>>, T>;

template <class T>
Native<T>* native(T* values) {
    return reinterpret_cast<Native<T>*>(values);
}

template <class T>
const Native<T>* native(const T* values) {
    return reinterpret_cast<const Native<T>*>(values);
}

/// The same view, with another scalar type of the same layout.
template <class To, template <class> class View, class From>
View<To> retyped(const View<From>& view) {
    return std::bit_cast<View<To>>(view);
}

template <template <class> class View, class T>
View<Native<T>> native(const View<T>& view) {
    return retyped<Native<T>>(view);
}

/// For data that is read once. It leaves the cache first, and the vectors stay.
template <class T>
__device__ T load_streaming(const T* from) {
    if constexpr (is_complex<T>) {
        using Pair = std::conditional_t<sizeof(T) == 8, float2, double2>;
        const Pair pair = __ldcs(reinterpret_cast<const Pair*>(from));
        return {pair.x, pair.y};
    } else {
        return __ldcs(from);
    }
}

} // namespace sparsescope::gpu
