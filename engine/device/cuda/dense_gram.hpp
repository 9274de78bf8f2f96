#pragma once

#include "engine/core/timings.hpp"
#include "engine/device/cuda/context.hpp"
#include "engine/storage/dense.hpp"
#include "engine/storage/product.hpp"

namespace sparsescope::gpu {

/// A'A by herk, or AᵀA by syrk if the operation is `transpose`. It keeps the values that are not zero.
template <class T>
Matrix dense_gram(Context& context, const DenseView<T>& a, Operation operation, Timings& timings);

} // namespace sparsescope::gpu
