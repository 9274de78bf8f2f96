#pragma once

#include "engine/device/cuda/dense_api.hpp"

struct cusolverDnContext;

namespace sparsescope::gpu {

/// cuSOLVER's dense routines on the context's stream. Each returns when it is done.
template <class T>
struct Lapack {
    explicit Lapack(Context& context);

    /// potrf on the lower triangle. Returns the row, from 1, of a pivot that is not positive; or 0.
    Index cholesky(VectorBlock<T> a);
    /// getrf. Row i was swapped with row `swaps[i]`, counted from 1.
    void lu(VectorBlock<T> a, Index* swaps);
    /// getrs
    void solve_lu(VectorBlock<T> a, const Index* swaps, bool adjoint, VectorBlock<T> x);
    /// laswp
    void swap_rows(const Index* swaps, VectorBlock<T> x);
    /// geqrf
    void qr(VectorBlock<T> a, T* scalars);
    /// x = Q x or Q'x, by ormqr or unmqr.
    void rotate(VectorBlock<T> a, const T* scalars, bool adjoint, VectorBlock<T> x);

private:
    /// Waits for the last routine, and returns its status if that is not negative.
    Index finish();

    Context& context_;
    std::shared_ptr<cusolverDnContext> handle_;
    DeviceArray<int> status_{1};
};

} // namespace sparsescope::gpu
