#pragma once

#include "system.hpp"

namespace ranks {

/// How well an x meets the equations. docs/solving.md defines the figures.
struct Fit {
    PetscReal relative = 0;
    PetscReal row_scaled = 0;
    PetscReal scaled = 0;
    bool is_final = true; ///< Each figure is within the tolerance, or as small as the rounding of x allows.
    bool is_final_in_norm = true; ///< The same for `row_scaled` alone.
};

/// The sizes of the rows and of their terms, which take the rows' units out of a residual.
class Equations {
public:
    /// `matrix_file` is read again if `system.a` is not stored by rows.
    Equations(const System& system, const std::string& matrix_file);

    /// The size of the largest row over that of the smallest.
    [[nodiscard]] PetscReal spread() const { return spread_; }
    [[nodiscard]] bool is_square() const { return diagonal_ != nullptr; }

    [[nodiscard]] Fit fit(Vec x, Vec b, Vec residual, PetscReal tolerance) const;
    [[nodiscard]] PetscReal row_scaled(Vec residual, Vec b) const;

    /// Zeroes what is only rounding, which would drown the rest if a row is huge.
    void drop_rounding(Vec x, Vec b, Vec residual) const;
    /// Sets the unknowns of penalty rows from their diagonal entries, as eliminating them would.
    void settle_penalties(Vec x, Vec residual) const;
    /// What the rounding of A and b could add to the right-hand side, pushing the way that x points.
    [[nodiscard]] Vector rounding_probe(Vec x, Vec b) const;
    /// For each row, a power of two near the reciprocal of its size.
    [[nodiscard]] Vector row_scales() const;

private:
    /// |A| |x| + |b|
    [[nodiscard]] Vector terms_of(Vec x, Vec b) const;

    Matrix magnitudes_;
    Vector sizes_;
    Vector diagonal_;
    PetscReal spread_ = 1;
    PetscReal weakest_diagonal_ = 1;
    PetscReal usual_size_ = 0; ///< Of the rows that their diagonal does not overwhelm.
};

} // namespace ranks
