#pragma once

#include "engine/backend/cuda/context.hpp"
#include "engine/backend/cuda/sparse_api.hpp"

namespace sparsescope::gpu {

/// Which triangle of some CSR arrays to solve with, and how.
struct Triangle {
    cusparseFillMode_t part;
    cusparseDiagType_t diagonal;
    bool adjoint = false;
};

/// cuSPARSE's SpSV. Its analysis reads the values, so they must be final, and must outlive it.
template <class T>
struct TriangularSolve {
    /// `scratch` is any vector of the matrix's size.
    TriangularSolve(Context& context, const SparseArrays& arrays, Triangle triangle, T* scratch);

    /// Enqueues the solve.
    void solve(const T* in, T* out) const;
    [[nodiscard]] Count bytes() const { return buffer_.bytes(); }

private:
    template <class Routine, class... Rest>
    void call(Routine routine, Rest... rest) const;

    Context& context_;
    cusparseOperation_t operation_;
    SparseDescriptor matrix_;
    VectorDescriptor in_;
    VectorDescriptor out_;
    Owned<cusparseSpSVDescr_t, cusparseSpSV_destroyDescr> plan_;
    DeviceArray<char> buffer_;
};

} // namespace sparsescope::gpu
