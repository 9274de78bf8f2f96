#pragma once

#include "engine/backend/cuda/device_factor.hpp"
#include "engine/backend/cuda/device_form.hpp"
#include "engine/solve/iteration.hpp"

namespace sparsescope::gpu {

/// Solves A x = b on the GPU, and returns when it is done. `x` must be zero, and `b` is overwritten.
template <class T>
IterationEnd iterate_on_device(Context& context, const Form<T>& a, std::string_view kernel,
                               const DeviceFactor<T>& preconditioner, const DeviceArray<T>& b,
                               const DeviceArray<T>& x, const Iteration& iteration,
                               const std::stop_token& stop);

} // namespace sparsescope::gpu
