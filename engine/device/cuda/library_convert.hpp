#pragma once

#include "engine/device/cuda/device_space.hpp"
#include "engine/device/product_shape.hpp"
#include "engine/storage/coo.hpp"
#include "engine/storage/dense.hpp"

namespace sparsescope::gpu {

/// cuSPARSE's conversions, other than those of blocks.
template <class T>
struct LibraryConvert {
    /// Makes only the array of rows.
    static CooView<T> to_coo(DeviceSpace& space, const CsrView<T>& a);
    static CscView<T> to_csc(DeviceSpace& space, const CsrView<T>& a);
    static NonzeroCounts count_nonzeros(Context& context, const DenseView<T>& a);
};

} // namespace sparsescope::gpu
