#pragma once

#include "engine/solve/incomplete.hpp"

namespace sparsescope {

/// IC(0) or ILU(0) on the CPU.
template <class T>
struct IncompleteFactor {
    IncompleteFactor(std::shared_ptr<const Pattern> pattern, bool cholesky);

    /// `a` holds the values on the pattern. Returns the row of the first bad pivot, if there is one.
    std::optional<Index> factor(const Buffer<T>& a, double shift, const Monitor& monitor);

    /// out = (L U)⁻¹ in
    void apply(const T* in, T* out) const;

    [[nodiscard]] Matrix combined() const { return {pattern_, Vector(values_)}; }
    [[nodiscard]] Count bytes() const { return bytes_of(diagonal_, inverse_pivots_, values_); }

private:
    void eliminate_cholesky_row(Index i, const Buffer<Index>& position_in_row);
    void eliminate_lu_row(Index i, const Buffer<Index>& position_in_row);
    void mirror_lower_triangle();

    std::shared_ptr<const Pattern> pattern_;
    bool cholesky_;
    Buffer<Index> diagonal_; ///< The position of each diagonal entry.
    /// Where each run of rows that do not touch starts, if there are few such runs, as after colouring.
    std::vector<Index> stages_;
    Buffer<T> inverse_pivots_;
    Buffer<T> values_;
};

} // namespace sparsescope
