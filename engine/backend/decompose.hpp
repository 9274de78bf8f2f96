#pragma once

#include "engine/core/abandon.hpp"
#include "engine/core/cache.hpp"
#include "engine/solve/direct/decomposition.hpp"

namespace sparsescope {

/// Factors a matrix. It uses nothing of a back end's, since it may still be at work after a cancel.
using Decomposer = std::shared_ptr<Decomposition> (*)(const Matrix&, const DirectSettings&, const Monitor&);

inline std::shared_ptr<Decomposition> decompose_once(MatrixCache& cache, Decomposer decomposer,
                                                     const Matrix& a, const DirectSettings& settings,
                                                     Timings& timings, const Monitor& monitor) {
    return cache.get<Decomposition>(a, settings.key(), [&] {
        auto made =
            abandonable(monitor, [=](const Monitor& relay) { return decomposer(a, settings, relay); });
        timings += made->timings();
        return made;
    });
}

inline std::shared_ptr<Decomposition> find_decomposition(const MatrixCache& cache, const Matrix& a,
                                                         Precision precision) {
    return cache.find_if<Decomposition>(a, [&](const Decomposition& kept) {
        return kept.report().fault == Fault::none && kept.settings().precision == precision;
    });
}

/// Makes a `Factor<T>` for the matrix's field and the precision asked for.
template <template <class> class Factor>
std::shared_ptr<Decomposition> make_typed(const Matrix& a, const DirectSettings& settings,
                                          const Monitor& monitor) {
    return dispatch({settings.precision, a.is_complex()}, [&]<class T>() -> std::shared_ptr<Decomposition> {
        return std::make_shared<Factor<T>>(a, settings, monitor);
    });
}

/// For a library that has only one precision.
template <template <class> class Factor, class R>
std::shared_ptr<Decomposition> make_in(const Matrix& a, const DirectSettings& settings,
                                       const Monitor& monitor) {
    if (a.is_complex()) {
        return std::make_shared<Factor<std::complex<R>>>(a, settings, monitor);
    }
    return std::make_shared<Factor<R>>(a, settings, monitor);
}

} // namespace sparsescope
