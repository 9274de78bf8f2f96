#include "engine/device/cuda/context.hpp"

#include "engine/core/text.hpp"
#include "engine/device/cuda/dense_api.hpp"

#include <cstring>

namespace sparsescope::gpu {
namespace {

constexpr Count stage_bytes = Count{16} << 20;

void require_a_gpu() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
        throw DeviceError("The NVIDIA driver finds no GPU.");
    }
    if (status == cudaErrorInsufficientDriver) {
        throw DeviceError(fmt::format("The NVIDIA driver is too old for CUDA {}.", CUDART_VERSION / 1000));
    }
    check(status, "starting");
}

void copy_in_parallel(void* to, const void* from, Count bytes) {
    parallel_ranges(Ranges(static_cast<Index>(bytes), 512 << 10), [&](Index begin, Index end) {
        std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
    });
}

Count piece_length(Count piece, Count bytes) {
    return std::min(stage_bytes, bytes - piece * stage_bytes);
}

} // namespace

void check(cublasStatus_t status, const char* doing) {
    if (status == CUBLAS_STATUS_ALLOC_FAILED) {
        check(cudaErrorMemoryAllocation, doing);
    }
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw DeviceError(fmt::format("cuBLAS failed while {}: {}.", doing, cublasGetStatusString(status)));
    }
}

Context::Context() {
    require_a_gpu();
    check(cudaGetDeviceProperties(&properties_, 0), "describing itself");
    stream_ = make_stream();
}

cusparseContext* Context::sparse() {
    if (!sparse_) {
        auto handle = acquire<Owned<cusparseHandle_t, cusparseDestroy>>(
            [](cusparseHandle_t* made) { check(cusparseCreate(made), "starting"); });
        check(cusparseSetStream(handle.get(), stream()), "starting");
        sparse_ = std::move(handle);
    }
    return sparse_.get();
}

cublasContext* Context::blas() {
    if (!blas_) {
        auto handle = acquire<Owned<cublasHandle_t, cublasDestroy>>(
            [](cublasHandle_t* made) { check(cublasCreate(made), "starting"); });
        check(cublasSetStream(handle.get(), stream()), "starting");
        blas_ = std::move(handle);
    }
    return blas_.get();
}

void Context::synchronize() const {
    check(cudaStreamSynchronize(stream()), "computing");
}

Context::Stage& Context::stage(Count piece) {
    Stage& found = stages_[piece % 2];
    if (!found.memory) {
        found = {allocate_pinned(stage_bytes), make_event()};
    }
    return found;
}

void Context::copy_to_device(void* device, const void* host, Count bytes) {
    constexpr const char* doing = "receiving data";
    if (bytes <= stage_bytes) {
        check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream()), doing);
    }
    for (Count piece = 0; bytes > stage_bytes && piece * stage_bytes < bytes; ++piece) {
        const Stage& through = stage(piece);
        const Count length = piece_length(piece, bytes);
        check(cudaEventSynchronize(through.crossed.get()), doing);
        copy_in_parallel(through.memory.get(), static_cast<const char*>(host) + piece * stage_bytes, length);
        check(cudaMemcpyAsync(static_cast<char*>(device) + piece * stage_bytes, through.memory.get(), length,
                              cudaMemcpyHostToDevice, stream()),
              doing);
        check(cudaEventRecord(through.crossed.get(), stream()), doing);
    }
    synchronize();
}

void Context::copy_to_host(void* host, const void* device, Count bytes) {
    constexpr const char* doing = "sending data";
    if (bytes <= stage_bytes) {
        check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream()), doing);
        synchronize();
        return;
    }
    const auto request = [&](Count piece) {
        if (piece * stage_bytes < bytes) {
            check(cudaMemcpyAsync(stage(piece).memory.get(),
                                  static_cast<const char*>(device) + piece * stage_bytes,
                                  piece_length(piece, bytes), cudaMemcpyDeviceToHost, stream()),
                  doing);
            check(cudaEventRecord(stage(piece).crossed.get(), stream()), doing);
        }
    };
    request(0);
    for (Count piece = 0; piece * stage_bytes < bytes; ++piece) {
        request(piece + 1);
        check(cudaEventSynchronize(stage(piece).crossed.get()), doing);
        copy_in_parallel(static_cast<char*>(host) + piece * stage_bytes, stage(piece).memory.get(),
                         piece_length(piece, bytes));
    }
}

} // namespace sparsescope::gpu
