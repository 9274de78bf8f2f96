#pragma once

#include "engine/backend/cuda/device_csr.hpp"
#include "engine/solve/methods.hpp"

#include <functional>
#include <optional>

namespace sparsescope::gpu {

/// Factors values in place. Returns the row of a zero pivot, if the library noticed one.
using FactorInPlace = std::function<std::optional<Index>()>;

/// Analyses the pattern of `a` for cuSPARSE's csric02 or csrilu02, which will work on `values`.
/// Those routines are deprecated, and only this file calls them. Throws DeviceError if the toolkit lacks
/// them.
template <class T>
FactorInPlace analyse_for_factoring(Context& context, const DeviceCsr<T>& a, T* values, Preconditioner kind);

} // namespace sparsescope::gpu
