#pragma once

#include "engine/device/cuda/device_csr.hpp"
#include "engine/linalg/residual_sweep.hpp"
#include "engine/storage/stored_matrix.hpp"

// Small kernels. Each function only enqueues work on the context's stream.
namespace sparsescope::gpu {

template <class T>
struct Kernels {
    /// `a` must have its row lengths, and `dense` must be zero.
    static void expand_row(const Context& context, const EllView<T>& a, Index row, T* dense);

    /// shifted = A + shift diag(A), on A's pattern.
    static void copy_shifted(const Context& context, const CsrView<T>& a, double shift, T* shifted);

    /// Lowers `*first_row` to the first row whose diagonal entry is not a good pivot.
    static void find_bad_pivot(const Context& context, const CsrView<T>& factor, bool cholesky,
                               Index* first_row);
    static void find_bad_pivot(const Context& context, const BsrView<T>& factor, bool cholesky,
                               Index* first_row);
};

/// Our kernels for products. Each function only enqueues work on the context's stream.
template <class T>
struct OwnProducts {
    static void run(Context& context, const StoredMatrix<T>& form, const Product<T>& product);

    /// The plain product of all rows, with any number of vectors.
    static void multiply_block(const Context& context, const CsrView<T>& a, const Product<T>& product);

    /// Fills `piece_sums`, which the product of a long row needs.
    static void sum_pieces(const Context& context, const PackedView<T>& a, const T* x);

    static void clear_unselected(const Context& context, const std::uint8_t* selected, Index rows, T* y);
};

/// For double and Complex. `a` is on the device, and the vectors are on the host.
template <class T>
ResidualSweep sweep_on_device(Context& context, const CsrView<T>& a, const Buffer<T>& x, const Buffer<T>& b,
                              SweepUnits units);

} // namespace sparsescope::gpu
