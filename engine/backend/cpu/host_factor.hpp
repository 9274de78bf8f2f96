#pragma once

#include "engine/core/timings.hpp"
#include "engine/solve/incomplete.hpp"

namespace sparsescope {

/// A preconditioner on the CPU: none, Jacobi, IC(0) or ILU(0).
template <class T>
struct HostFactor {
    HostFactor(const Matrix& a, const FactorSettings& settings, Timings& timings, const Monitor& monitor);

    [[nodiscard]] const FactorReport& report() const { return report_; }
    [[nodiscard]] Count bytes() const { return bytes_of(diagonal_, inverse_pivots_, values_); }

    /// An incomplete factorization's values, on A's pattern. Empty for the other kinds.
    [[nodiscard]] const Buffer<T>& values() const { return values_; }
    /// Null unless this is Jacobi.
    [[nodiscard]] const T* inverse_diagonal() const;

    /// out = (L U)⁻¹ in, for an incomplete factorization.
    void apply(const T* in, T* out) const;

private:
    std::optional<Index> factor(const Buffer<T>& a, double shift, const Monitor& monitor);
    void eliminate_cholesky_row(Index i, const Buffer<Index>& position_in_row);
    void eliminate_lu_row(Index i, const Buffer<Index>& position_in_row);

    Preconditioner kind_;
    std::shared_ptr<const Pattern> pattern_;
    FactorReport report_;
    Buffer<Index> diagonal_; ///< The position of each diagonal entry.
    Buffer<T> inverse_pivots_;
    Buffer<T> values_;
};

} // namespace sparsescope
