#pragma once

#include "engine/backend/cuda/device_factor.hpp"
#include "engine/backend/cuda/device_product.hpp"
#include "engine/solve/iteration.hpp"

namespace sparsescope::gpu {

/// A x = b, all on the device.
template <class T>
struct DeviceSystem {
    const StoredMatrix<T>& form;
    Multiplier<T> multiply;
    Multiplier<T> multiply_adjoint; ///< Only LSMR needs it.
    const DeviceFactor<T>& preconditioner;
    DeviceArray<T> b;
    DeviceArray<T> x;
};

/// Returns when it is done. x must be zero, and b is overwritten.
template <class T>
IterationEnd iterate_on_device(Context& context, const DeviceSystem<T>& system, const Iteration& iteration,
                               const std::stop_token& stop);

} // namespace sparsescope::gpu
