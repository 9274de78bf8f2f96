#pragma once

#include "engine/device/cuda/device_space.hpp"
#include "engine/device/product_shape.hpp"
#include "engine/storage/bsr.hpp"

namespace sparsescope::gpu {

inline constexpr bool has_block_products = SPARSESCOPE_HAS_CUSPARSE_BLOCKS != 0;

/// cuSPARSE's block routines. Some are deprecated, and nothing else calls them.
template <class T>
struct LibraryBlocks {
    static BsrView<T> from_csr(DeviceSpace& space, const CsrView<T>& a, const Storage& storage);
    /// Keeps the order inside a block.
    static BsrView<T> from_blocks(DeviceSpace& space, const BsrView<T>& a, const Storage& storage);
    /// For square blocks. Every slot becomes an entry, and the size grows to whole blocks.
    static CsrView<T> to_padded_csr(DeviceSpace& space, const BsrView<T>& a);

    /// bsrmv, bsrmm or bsrxmv, as the shape needs. They multiply the padding too.
    static std::function<void(const Product<T>&)> prepare_product(Context& context, const BsrView<T>& a,
                                                                  const ProductShape& shape);
};

} // namespace sparsescope::gpu
