#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/direct/stepwise.hpp"
#include "engine/storage/dense.hpp"

namespace sparsescope::gpu {

/// A copy of `a`, which is on the device, that cuBLAS works on.
template <class T>
std::unique_ptr<DenseTableau<T>> make_tableau(Context& context, const DenseView<T>& a);

} // namespace sparsescope::gpu
