#pragma once

#include "engine/direct/decomposition.hpp"

namespace sparsescope {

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

/// A triangular matrix is its own factor. This is what the back ends' solvers for one share.
class Substitution : public Decomposition {
protected:
    /// Finds the pivots, and any zero among them.
    Substitution(const Matrix& a, const DirectSettings& settings, std::string library);

    FactorSet extract(const Matrix& a, Count most_entries) override;

    bool lower_;
};

} // namespace sparsescope
