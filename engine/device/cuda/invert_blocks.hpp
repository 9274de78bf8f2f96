#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/linalg/blocks.hpp"

namespace sparsescope::gpu {

/// Returns the inverses, on the device, and leaves the factors in `blocks`.
template <class T>
DeviceArray<T> invert_on_device(Context& context, DiagonalBlocks<T>& blocks);

} // namespace sparsescope::gpu
