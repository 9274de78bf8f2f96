#pragma once

#include "engine/device/cuda/dense_api.hpp"

struct cusolverDnContext;

namespace sparsescope::gpu {

/// cuSOLVER's dense routines on the context's stream. Each returns when it is done.
template <class T>
struct Lapack {
    explicit Lapack(Context& context);

    /// potrf on the lower triangle. Returns the row, from 1, of a pivot that is not positive; or 0.
    Index cholesky(Block<T> a);
    /// getrf. Row i was swapped with row `swaps[i]`, counted from 1.
    void lu(Block<T> a, Index* swaps);
    /// getrs
    void solve_lu(Block<T> a, const Index* swaps, bool adjoint, Block<T> x);
    /// laswp
    void swap_rows(const Index* swaps, Block<T> x);
    /// geqrf
    void qr(Block<T> a, T* scalars);
    /// x = Q x or Q'x, by ormqr or unmqr.
    void rotate(Block<T> a, const T* scalars, bool adjoint, Block<T> x);

private:
    /// Waits for the last routine, and returns its status if that is not negative.
    Index finish();

    Context& context_;
    std::shared_ptr<cusolverDnContext> handle_;
    DeviceArray<int> status_{1};
};

} // namespace sparsescope::gpu
