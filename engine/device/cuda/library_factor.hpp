#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/storage/bsr.hpp"

#include <functional>
#include <optional>

namespace sparsescope::gpu {

/// Factors values in place. If the library noticed a zero pivot, returns the last row in which it may be.
using FactorInPlace = std::function<std::optional<Index>()>;

/// Analyses a pattern for cuSPARSE's csric02, csrilu02, bsric02 or bsrilu02, which will overwrite the view's
/// values. They are deprecated, and only this file calls them. Throws DeviceError if the toolkit lacks them.
template <template <class> class View, class T>
FactorInPlace analyse_for_factoring(Context& context, const View<T>& a, bool cholesky);

} // namespace sparsescope::gpu
