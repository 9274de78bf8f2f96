#pragma once

#include "engine/backend/cpu/incomplete_factor.hpp"
#include "engine/core/timings.hpp"
#include "engine/solve/blocks.hpp"

namespace sparsescope {

/// Any preconditioner, on the CPU.
template <class T>
struct HostFactor {
    HostFactor(const Matrix& a, const FactorSettings& settings, Timings& timings, const Monitor& monitor);

    [[nodiscard]] const FactorReport& report() const { return report_; }
    [[nodiscard]] Count bytes() const;
    [[nodiscard]] Preconditioning<T> preconditioning() const;

    /// L and U as one matrix, for the kinds that have them.
    [[nodiscard]] Matrix combined() const { return blocks_ ? blocks_->as_matrix() : incomplete_->combined(); }
    /// out = (L U)⁻¹ in, for an incomplete factorization.
    void apply(const T* in, T* out) const { incomplete_->apply(in, out); }

private:
    std::optional<Index> invert_blocks(const Matrix& a, Index block, double shift);

    FactorReport report_;
    Polynomial polynomial_;
    Buffer<T> inverse_; ///< Of the diagonal, or of the blocks.
    std::optional<DiagonalBlocks<T>> blocks_;
    std::optional<IncompleteFactor<T>> incomplete_;
};

} // namespace sparsescope
