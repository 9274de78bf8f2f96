#pragma once

#include "engine/backend/backend.hpp"
#include "engine/device/cuda/device_matrices.hpp"

namespace sparsescope::gpu {

// The parts of the CUDA back end.
std::unique_ptr<StorageOperations> make_device_storage(DeviceMatrices& matrices);
std::unique_ptr<IterativeSolvers> make_device_iterative(DeviceMatrices& matrices);

} // namespace sparsescope::gpu
