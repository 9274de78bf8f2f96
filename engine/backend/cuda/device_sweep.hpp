#pragma once

#include "engine/backend/cuda/context.hpp"
#include "engine/solve/residual_sweep.hpp"

namespace sparsescope::gpu {

/// For double and Complex. `a` is on the device, and the vectors are on the host.
template <class T>
ResidualSweep sweep_on_device(Context& context, const CsrView<T>& a, const Buffer<T>& x, const Buffer<T>& b,
                              SweepUnits units);

} // namespace sparsescope::gpu
