#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/device/product_shape.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope::gpu {

/// Enqueues one product from x into y. It may be recorded into a graph. The stored matrix must outlive it.
template <class T>
using Multiplier = std::function<void(const T* x, T* y)>;

/// The room for one vector of this length. cuSPARSE's block routines go to the end of the last block.
Count padded_length(const Storage& storage, Index length);

/// Ours and the libraries', with the usual one first.
std::vector<std::string_view> device_kernels(const Storage& storage, const ProductShape& shape);

/// Chosen without timing anything.
std::string_view kernel_for_solving(const Storage& storage, const Pattern& pattern);

template <class T>
Multiplier<T> prepare_product(Context& context, const StoredMatrix<T>& form, const ProductShape& shape,
                              std::string_view kernel);

} // namespace sparsescope::gpu
