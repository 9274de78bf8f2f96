#pragma once

#include "engine/backend/cuda/device_csr.hpp"
#include "engine/core/timings.hpp"
#include "engine/solve/blocks.hpp"
#include "engine/solve/incomplete.hpp"

namespace sparsescope::gpu {

template <class T>
struct IncompleteFactor;

/// Any preconditioner, on the GPU.
template <class T>
struct DeviceFactor {
    /// `resident` gives the matrix's CSR copy on the device.
    DeviceFactor(Context& context, const Matrix& a, const FactorSettings& settings,
                 const std::function<SharedCsr<T>()>& resident, Timings& timings, const Monitor& monitor);

    [[nodiscard]] const FactorReport& report() const { return report_; }
    [[nodiscard]] Count bytes() const;
    [[nodiscard]] Preconditioning<T> preconditioning() const;

    /// L and U as one matrix on the host, for the kinds that have them.
    [[nodiscard]] Matrix combined(const Matrix& a) const;
    /// Enqueues out = (L U)⁻¹ in, for an incomplete factorization.
    void apply(const T* in, T* out) const;

private:
    std::optional<Index> invert_diagonal(const CsrView<T>& a, bool must_be_positive);
    std::optional<Index> invert_blocks(const Matrix& a, Index block, double shift);

    Context& context_;
    FactorReport report_;
    Polynomial polynomial_;
    DeviceArray<T> inverse_; ///< Of the diagonal, or of the blocks.
    std::optional<DiagonalBlocks<T>> blocks_;
    std::shared_ptr<IncompleteFactor<T>> incomplete_;
};

} // namespace sparsescope::gpu
