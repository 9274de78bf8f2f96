#include "engine/device/cuda/runtime.hpp"

#include "engine/core/text.hpp"

namespace sparsescope::gpu {

void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) {
        return;
    }
    static_cast<void>(cudaGetLastError()); // Otherwise the next launch would report it again.
    if (status == cudaErrorMemoryAllocation) {
        throw MemoryError(fmt::format("The GPU ran out of memory while {}.", doing));
    }
    throw DeviceError(fmt::format("The GPU failed while {}: {}.", doing, cudaGetErrorString(status)));
}

Stream make_stream() {
    return acquire<Stream>([](cudaStream_t* stream) {
        check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "creating a stream");
    });
}

Event make_event() {
    return acquire<Event>([](cudaEvent_t* event) {
        check(cudaEventCreateWithFlags(event, cudaEventDisableTiming), "creating an event");
    });
}

DeviceMemory allocate_on_device(Count bytes) {
    return acquire<DeviceMemory>([bytes](void** memory) {
        // cuSPARSE refuses a null array even if it is empty.
        const cudaError_t status = cudaMalloc(memory, std::max<Count>(bytes, 1));
        if (status == cudaErrorMemoryAllocation) {
            const std::string doing = fmt::format("allocating {}, with {} free", format_bytes(bytes),
                                                  format_bytes(free_device_memory()));
            check(status, doing.c_str());
        }
        check(status, "allocating memory");
    });
}

PinnedMemory allocate_pinned(Count bytes) {
    return acquire<PinnedMemory>(
        [bytes](void** memory) { check(cudaMallocHost(memory, bytes), "allocating pinned host memory"); });
}

Count free_device_memory() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "reading its free memory");
    return static_cast<Count>(free);
}

} // namespace sparsescope::gpu
