#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/linalg/residual_sweep.hpp"

namespace sparsescope::gpu {

/// For double and Complex. `a` is on the device, and the vectors are on the host.
template <class T>
ResidualSweep sweep_on_device(Context& context, const CsrView<T>& a, const Buffer<T>& x, const Buffer<T>& b,
                              SweepUnits units);

} // namespace sparsescope::gpu
