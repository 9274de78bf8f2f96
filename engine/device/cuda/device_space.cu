#include "engine/device/cuda/device_space.hpp"

#include <cub/device/device_scan.cuh>

namespace sparsescope::gpu {

std::shared_ptr<void> DeviceSpace::allocate(Count bytes) {
    return allocate_on_device(bytes);
}

void DeviceSpace::clear(void* memory, Count bytes) {
    check(cudaMemsetAsync(memory, 0, bytes, context_.stream()), "clearing memory");
}

void DeviceSpace::copy_in(void* memory, const void* host, Count bytes) {
    context_.copy_to_device(memory, host, bytes);
}

void DeviceSpace::copy_out(void* host, const void* memory, Count bytes) {
    context_.copy_to_host(host, memory, bytes);
}

// No total that is taken here passes the matrix's entries or diagonals, so none overflows.
Index DeviceSpace::scan(Index* lengths, Count count) {
    clear(lengths + count, sizeof(Index));
    std::size_t bytes = 0;
    check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, lengths, count + 1, context_.stream()), "converting");
    const DeviceMemory workspace = allocate_on_device(static_cast<Count>(bytes));
    check(cub::DeviceScan::ExclusiveSum(workspace.get(), bytes, lengths, count + 1, context_.stream()),
          "converting");
    return read(lengths + count);
}

} // namespace sparsescope::gpu
