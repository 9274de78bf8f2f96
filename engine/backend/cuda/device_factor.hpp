#pragma once

#include "engine/backend/cuda/device_csr.hpp"
#include "engine/core/timings.hpp"
#include "engine/solve/incomplete.hpp"

namespace sparsescope::gpu {

template <class T>
struct TriangularSolve;

/// A preconditioner on the GPU: none, Jacobi, IC(0) or ILU(0).
template <class T>
struct DeviceFactor {
    /// `resident` gives the matrix's CSR copy on the device.
    DeviceFactor(Context& context, const Matrix& a, const FactorSettings& settings,
                 const std::function<SharedCsr<T>()>& resident, Timings& timings, const Monitor& monitor);

    [[nodiscard]] const FactorReport& report() const { return report_; }
    [[nodiscard]] Count bytes() const;

    /// An incomplete factorization's values, on A's pattern. Empty for the other kinds.
    [[nodiscard]] const DeviceArray<T>& values() const { return values_; }
    /// Null unless this is Jacobi.
    [[nodiscard]] const T* inverse_diagonal() const { return inverse_diagonal_.data(); }

    /// Enqueues out = (L U)⁻¹ in, for an incomplete factorization.
    void apply(const T* in, T* out) const;

private:
    void invert(const Matrix& a, const FactorSettings& settings, Timings& timings, const Monitor& monitor);
    void factor(const Matrix& a, const FactorSettings& settings, Timings& timings, const Monitor& monitor);
    std::optional<Index> first_bad_pivot(Preconditioner kind, std::optional<Index> reported);
    void analyse_sweeps(Preconditioner kind);

    Context& context_;
    FactorReport report_;
    DeviceArray<T> inverse_diagonal_;
    SharedCsr<T> pattern_;
    DeviceArray<T> values_;
    DeviceArray<T> between_sweeps_;
    std::shared_ptr<TriangularSolve<T>> forward_;
    std::shared_ptr<TriangularSolve<T>> backward_;
};

} // namespace sparsescope::gpu
