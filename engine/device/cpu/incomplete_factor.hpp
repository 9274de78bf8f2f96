#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/timings.hpp"
#include "engine/linalg/factors.hpp"

namespace sparsescope {

/// IC(0) or ILU(0) on the CPU.
template <class T>
struct IncompleteFactor {
    IncompleteFactor(const Csr<T>& a, Elimination elimination);

    /// Returns the row of the first bad pivot, if there is one.
    std::optional<Index> compute(double shift, Timings& timings, const Monitor& monitor);
    /// Also lets go of the matrix's values.
    void prepare_sweeps();

    /// out = (L U)⁻¹ in
    void apply(const T* in, T* out) const;

    [[nodiscard]] Matrix combined(const Matrix& /*a*/) const { return {pattern_, Vector(values_)}; }
    [[nodiscard]] Count bytes() const { return bytes_of(diagonal_, inverse_pivots_, values_); }

private:
    std::optional<Index> eliminate(double shift, const Monitor& monitor);
    void eliminate_cholesky_row(Index i, const Buffer<Index>& position_in_row);
    void eliminate_lu_row(Index i, const Buffer<Index>& position_in_row);

    std::shared_ptr<const Pattern> pattern_;
    SharedBuffer<T> source_;
    Elimination elimination_;
    bool cholesky_ = elimination_ == Elimination::cholesky;
    Buffer<Index> diagonal_; ///< The position of each diagonal entry.
    /// Where each run of rows that do not touch starts, if there are few such runs, as after colouring.
    std::vector<Index> stages_;
    Buffer<T> inverse_pivots_;
    Buffer<T> values_;
};

} // namespace sparsescope
