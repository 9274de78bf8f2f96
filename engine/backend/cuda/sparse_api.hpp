#pragma once

#include "engine/backend/cuda/runtime.hpp"

#include <cusparse.h>

// Checked calls and owners for cuSPARSE.
namespace sparsescope::gpu {

void check(cusparseStatus_t status, const char* doing);

using SparseDescriptor = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using VectorDescriptor = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

template <class T>
constexpr cudaDataType data_type() {
    if (is_complex<T>) {
        return sizeof(Real<T>) == 4 ? CUDA_C_32F : CUDA_C_64F;
    }
    return sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
}

VectorDescriptor describe_vector(Index size, void* values, cudaDataType type);

/// Makes a descriptor stand for other values, which the library will only read.
void point_at(const VectorDescriptor& vector, const void* values);

/// The arguments that cusparseCreateCoo, Csr and Csc have in common, in their order.
struct SparseArrays {
    Index rows;
    Index cols;
    Index nnz;
    Index* first;  ///< Row indices, row starts or column starts.
    Index* second; ///< Column indices, or row indices for CSC.
    void* values;
    cudaDataType type;
};

SparseDescriptor describe_coo(const SparseArrays& arrays);
SparseDescriptor describe_csr(const SparseArrays& arrays);
SparseDescriptor describe_csc(const SparseArrays& arrays);

} // namespace sparsescope::gpu
