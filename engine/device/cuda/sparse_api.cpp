#include "engine/device/cuda/sparse_api.hpp"

#include "engine/core/text.hpp"

namespace sparsescope::gpu {
namespace {

template <class Create>
SparseDescriptor describe_compressed(const Create& create, const SparseArrays& a) {
    return acquire<SparseDescriptor>([&](cusparseSpMatDescr_t* made) {
        check(create(made, a.rows, a.cols, a.nnz, const_cast<Index*>(a.first), const_cast<Index*>(a.second),
                     const_cast<void*>(a.values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                     CUSPARSE_INDEX_BASE_ZERO, a.type),
              "describing a matrix");
    });
}

} // namespace

void check(cusparseStatus_t status, const char* doing) {
    if (status == CUSPARSE_STATUS_ALLOC_FAILED) {
        check(cudaErrorMemoryAllocation, doing);
    }
    if (status != CUSPARSE_STATUS_SUCCESS) {
        throw DeviceError(
            fmt::format("cuSPARSE failed while {}: {}.", doing, cusparseGetErrorString(status)));
    }
}

GeneralDescriptor describe_general() {
    return acquire<GeneralDescriptor>(
        [](cusparseMatDescr_t* made) { check(cusparseCreateMatDescr(made), "describing a matrix"); });
}

VectorDescriptor describe_vector(Index size, const void* values, cudaDataType type) {
    return acquire<VectorDescriptor>([&](cusparseDnVecDescr_t* made) {
        check(cusparseCreateDnVec(made, size, const_cast<void*>(values), type), "describing a vector");
    });
}

void point_at(const VectorDescriptor& vector, const void* values) {
    check(cusparseDnVecSetValues(vector.get(), const_cast<void*>(values)), "describing a vector");
}

SparseDescriptor describe_coo(const SparseArrays& a) {
    return acquire<SparseDescriptor>([&](cusparseSpMatDescr_t* made) {
        check(cusparseCreateCoo(made, a.rows, a.cols, a.nnz, const_cast<Index*>(a.first),
                                const_cast<Index*>(a.second), const_cast<void*>(a.values), CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_BASE_ZERO, a.type),
              "describing a matrix");
    });
}

SparseDescriptor describe_csr(const SparseArrays& arrays) {
    return describe_compressed(cusparseCreateCsr, arrays);
}

SparseDescriptor describe_csc(const SparseArrays& arrays) {
    return describe_compressed(cusparseCreateCsc, arrays);
}

} // namespace sparsescope::gpu
