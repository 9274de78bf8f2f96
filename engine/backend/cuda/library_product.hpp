#pragma once

#include "engine/backend/cuda/context.hpp"
#include "engine/backend/cuda/sparse_api.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope::gpu {

/// cuSPARSE's product for one matrix in COO, CSR or CSC. Its buffer holds state, and is never shared.
template <class T>
struct LibraryProduct {
    LibraryProduct(Context& context, Format format, const SparseArrays& arrays);

    /// Enqueues y = A x.
    void multiply(const T* x, T* y) const;

private:
    Context& context_;
    Index rows_;
    cusparseSpMVAlg_t algorithm_;
    SparseDescriptor matrix_; ///< Null if there are no entries.
    VectorDescriptor x_;
    VectorDescriptor y_;
    DeviceMemory buffer_;
};

} // namespace sparsescope::gpu
