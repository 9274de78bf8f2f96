#pragma once

#include "engine/diagnosis/definiteness.hpp"

namespace sparsescope {

/// The solvers' default.
inline constexpr double solve_tolerance = 1e-8;

/// What was found of the null spaces, beyond zero rows and columns.
struct NullSpace {
    Vector right{};           ///< A null vector whose largest element is 1; empty if none was found.
    Index floating_parts = 0; ///< If it is constant, the components on which it is.
    double inexactness = 0;   ///< If it is only nearly a null vector: |A z| over |A| |z|.
    IndexSet pins{};          ///< Fixing these unknowns removes the null vectors that were found.
    Vector excess{};          ///< The part of b in the null space of A' that was found; may be empty.
    bool doubtful = false;    ///< That rests on vectors that a definite matrix could have too.
    bool unsolvable = false;  ///< A direct solve with b did not reach `solve_tolerance`.
    bool settled = false;     ///< Whether a null vector would have been found, if there is one.
};

/// Looks for components on which the rows or the columns sum to zero. It takes two passes.
NullSpace find_constant_null_vectors(const Examination& exam, const std::optional<Vector>& b);

/// Goes on by inverse iteration, or by QR for a rectangular matrix, if the effort allows a factorization.
/// That also settles the signs.
void find_any_null_vector(const Examination& exam, const std::optional<Vector>& b, Effort& effort,
                          Signs& signs, NullSpace& found);

} // namespace sparsescope
