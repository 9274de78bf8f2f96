#pragma once

#include "engine/device/cuda/device_csr.hpp"
#include "engine/storage/bsr.hpp"
#include "engine/storage/ell.hpp"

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

} // namespace sparsescope::gpu
