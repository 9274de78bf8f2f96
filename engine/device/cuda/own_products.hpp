#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope::gpu {

/// Our kernels for products. Each function only enqueues work on the context's stream.
template <class T>
struct OwnProducts {
    static void run(Context& context, const StoredMatrix<T>& form, const Product<T>& product);

    /// Fills `piece_sums`, which the product of a long row needs.
    static void sum_pieces(const Context& context, const PackedView<T>& a, const T* x);

    static void clear_unselected(const Context& context, const std::uint8_t* selected, Index rows, T* y);
};

} // namespace sparsescope::gpu
