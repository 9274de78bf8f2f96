#pragma once

#include "engine/device/cuda/runtime.hpp"

#include <cusparse.h>

#include <bit>
#include <tuple>

// Checked calls and owners for cuSPARSE.
namespace sparsescope::gpu {

void check(cusparseStatus_t status, const char* doing);

using SparseDescriptor = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using VectorDescriptor = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

using BlockDescriptor = Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat>;
using GeneralDescriptor = Owned<cusparseMatDescr_t, cusparseDestroyMatDescr>;

/// Picks among a routine's S, D, C and Z forms.
template <class T>
constexpr auto pick(auto... forms) {
    return std::get<(is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0)>(std::tuple(forms...));
}

#define TYPED(routine) pick<T>(cusparseS##routine, cusparseD##routine, cusparseC##routine, cusparseZ##routine)

template <class T>
using VendorScalar = decltype(pick<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

/// The library does not mark all that it only reads as const.
template <class T>
VendorScalar<T>* vendor(const T* values) {
    return reinterpret_cast<VendorScalar<T>*>(const_cast<T*>(values));
}

/// The library's complex types are aligned more strictly than ours.
template <class T>
VendorScalar<T> aligned(T value) {
    return std::bit_cast<VendorScalar<T>>(value);
}

template <class T>
alignas(VendorScalar<T>) inline constexpr T one{1};
template <class T>
alignas(VendorScalar<T>) inline constexpr T zero{0};

/// A general matrix that counts from 0, for the typed routines.
GeneralDescriptor describe_general();

template <class T>
constexpr cudaDataType data_type() {
    if (is_complex<T>) {
        return sizeof(Real<T>) == 4 ? CUDA_C_32F : CUDA_C_64F;
    }
    return sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
}

VectorDescriptor describe_vector(Index size, const void* values, cudaDataType type);

/// Makes a descriptor stand for other values, which the library will only read.
void point_at(const VectorDescriptor& vector, const void* values);

/// The arguments that cusparseCreateCoo, Csr and Csc have in common, in their order.
struct SparseArrays {
    Index rows;
    Index cols;
    Index nnz;
    const Index* first;  ///< Row indices, row starts or column starts.
    const Index* second; ///< Column indices, or row indices for CSC.
    const void* values;
    cudaDataType type;
};

SparseDescriptor describe_coo(const SparseArrays& arrays);
SparseDescriptor describe_csr(const SparseArrays& arrays);
SparseDescriptor describe_csc(const SparseArrays& arrays);

} // namespace sparsescope::gpu
