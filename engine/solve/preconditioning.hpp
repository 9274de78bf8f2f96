#pragma once

#include "engine/core/scalar.hpp"

namespace sparsescope {

/// The Chebyshev polynomial that is nearest to 1 / x on [lower, upper], taken of D⁻¹ A.
struct Polynomial {
    int degree = 0;
    double lower = 0;
    double upper = 0;
};

/// How a preconditioner M is applied. The arrays are where the solver's vectors are.
template <class T>
struct Preconditioning {
    const T* inverse_diagonal = nullptr; ///< Jacobi, or with a polynomial, its D⁻¹.
    Polynomial polynomial{};
    const T* inverse_blocks = nullptr; ///< Block Jacobi: one after another, each column by column.
    Index block = 0;
    bool has_factors = false;
};

} // namespace sparsescope
