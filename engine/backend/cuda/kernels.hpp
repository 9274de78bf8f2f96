#pragma once

#include "engine/backend/cuda/device_csr.hpp"
#include "engine/solve/methods.hpp"
#include "engine/storage/bsr.hpp"

// Our own kernels, apart from the Krylov passes. Each function only enqueues work on the context's stream.
namespace sparsescope::gpu {

/// The layout of `EllForm`.
template <class T>
struct EllView {
    Index rows;
    const Index* row_length;
    const Index* columns;
    const T* values;
};

/// The layout of `SellForm`.
template <class T>
struct SellView {
    Index rows;
    Index height;
    const Index* slice_start;
    Index* columns;
    T* values;
};

template <class T>
struct Kernels {
    static void multiply(const Context& context, const EllView<T>& a, const T* x, T* y);
    static void multiply(const Context& context, const SellView<T>& a, const T* x, T* y);
    static void multiply(const Context& context, Index rows, const BsrView<T>& a, const T* x, T* y);

    /// Fills the columns and values of `sell`, padding included.
    static void fill_slices(const Context& context, const CsrView<T>& csr, const SellView<T>& sell);

    /// shifted = A + shift diag(A), on A's pattern.
    static void copy_shifted(const Context& context, const CsrView<T>& a, double shift, T* shifted);

    /// Lowers `*first_row` to the first row whose diagonal entry is not a good pivot.
    static void find_bad_pivot(const Context& context, const CsrView<T>& factor, Preconditioner kind,
                               Index* first_row);
};

} // namespace sparsescope::gpu
