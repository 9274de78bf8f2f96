#pragma once

#include "engine/backend/cuda/context.hpp"
#include "engine/solve/direct/stepwise.hpp"
#include "engine/storage/dense.hpp"

namespace sparsescope::gpu {

/// A copy of `a`, which is on the device, that cuBLAS works on.
template <class T>
std::unique_ptr<DenseTableau<T>> make_tableau(Context& context, const DenseView<T>& a);

} // namespace sparsescope::gpu
