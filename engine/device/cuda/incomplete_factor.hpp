#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/timings.hpp"
#include "engine/device/cuda/device_csr.hpp"
#include "engine/device/cuda/triangular_solve.hpp"
#include "engine/linalg/factors.hpp"

namespace sparsescope::gpu {

/// IC(0) or ILU(0) on the GPU, on CSR or on blocks.
template <class T>
struct IncompleteFactor {
    /// For blocks, `a` has been padded to whole blocks from `size` rows.
    IncompleteFactor(Context& context, SharedCsr<T> a, Index size, Elimination elimination, Index block);

    /// Returns the row of the first bad pivot, if there is one.
    std::optional<Index> compute(double shift, Timings& timings, const Monitor& monitor);
    void prepare_sweeps();

    /// Enqueues out = (L U)⁻¹ in.
    void apply(const T* in, T* out) const;

    /// `a` is the matrix on the host.
    [[nodiscard]] Matrix combined(const Matrix& a) const;
    [[nodiscard]] Count bytes() const;

private:
    Context& context_;
    SharedCsr<T> a_;
    Index size_;
    Elimination elimination_;
    bool cholesky_ = elimination_ == Elimination::cholesky;
    Index block_; ///< 0 for none.
    DeviceArray<T> values_;
    ArraySet blocks_;
    std::variant<CsrView<T>, BsrView<T>> factor_;
    DeviceArray<T> padded_; ///< Stands in for vectors that end within a block.
    DeviceArray<T> between_sweeps_;
    Sweep<T> forward_;
    Sweep<T> backward_;
};

} // namespace sparsescope::gpu
