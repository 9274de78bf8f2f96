#include "engine/direct/cuda/cusolver_api.hpp"

#include "engine/core/text.hpp"

#include <cusolverDn.h>

#define SOLVER(routine)                                                                                      \
    pick<T>(cusolverDnS##routine, cusolverDnD##routine, cusolverDnC##routine, cusolverDnZ##routine)
#define ROTATION(ending)                                                                                     \
    pick<T>(cusolverDnSor##ending, cusolverDnDor##ending, cusolverDnCun##ending, cusolverDnZun##ending)

namespace sparsescope::gpu {
namespace {

void require(cusolverStatus_t status) {
    if (status == CUSOLVER_STATUS_ALLOC_FAILED) {
        check(cudaErrorMemoryAllocation, "factoring");
    }
    if (status != CUSOLVER_STATUS_SUCCESS) {
        throw DeviceError(fmt::format("cuSOLVER failed with status {}.", static_cast<int>(status)));
    }
}

/// Each routine has a query of its own for the size of its workspace.
template <class T>
DeviceArray<T> workspace(auto query, auto... arguments) {
    int size = 0;
    require(query(arguments..., &size));
    return DeviceArray<T>(size);
}

template <class T>
cublasOperation_t operation_for(bool adjoint) {
    return !adjoint ? CUBLAS_OP_N : is_complex<T> ? CUBLAS_OP_C : CUBLAS_OP_T;
}

} // namespace

template <class T>
Lapack<T>::Lapack(Context& context)
    : context_(context), handle_(acquire<Owned<cusolverDnHandle_t, cusolverDnDestroy>>([](auto* made) {
          require(cusolverDnCreate(made));
      })) {
    require(cusolverDnSetStream(handle_.get(), context.stream()));
}

template <class T>
Index Lapack<T>::finish() {
    const int status = context_.download(status_).front();
    if (status < 0) {
        throw DeviceError(fmt::format("cuSOLVER refused its argument number {}.", -status));
    }
    return status;
}

template <class T>
Index Lapack<T>::cholesky(VectorBlock<T> a) {
    constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    const auto work =
        workspace<T>(SOLVER(potrf_bufferSize), handle_.get(), lower, a.rows, vendor(a.values), a.stride);
    require(SOLVER(potrf)(handle_.get(), lower, a.rows, vendor(a.values), a.stride, vendor(work.data()),
                          static_cast<int>(work.size()), status_.data()));
    return finish();
}

template <class T>
void Lapack<T>::lu(VectorBlock<T> a, Index* swaps) {
    const auto work =
        workspace<T>(SOLVER(getrf_bufferSize), handle_.get(), a.rows, a.cols, vendor(a.values), a.stride);
    require(SOLVER(getrf)(handle_.get(), a.rows, a.cols, vendor(a.values), a.stride, vendor(work.data()),
                          swaps, status_.data()));
    finish(); // A zero pivot shows on the diagonal.
}

template <class T>
void Lapack<T>::solve_lu(VectorBlock<T> a, const Index* swaps, bool adjoint, VectorBlock<T> x) {
    require(SOLVER(getrs)(handle_.get(), operation_for<T>(adjoint), a.rows, x.cols, vendor(a.values),
                          a.stride, swaps, vendor(x.values), x.stride, status_.data()));
    finish();
}

template <class T>
void Lapack<T>::swap_rows(const Index* swaps, VectorBlock<T> x) {
    require(SOLVER(laswp)(handle_.get(), x.cols, vendor(x.values), x.stride, 1, x.rows, swaps, 1));
    context_.synchronize();
}

template <class T>
void Lapack<T>::qr(VectorBlock<T> a, T* scalars) {
    const auto work =
        workspace<T>(SOLVER(geqrf_bufferSize), handle_.get(), a.rows, a.cols, vendor(a.values), a.stride);
    require(SOLVER(geqrf)(handle_.get(), a.rows, a.cols, vendor(a.values), a.stride, vendor(scalars),
                          vendor(work.data()), static_cast<int>(work.size()), status_.data()));
    finish();
}

template <class T>
void Lapack<T>::rotate(VectorBlock<T> a, const T* scalars, bool adjoint, VectorBlock<T> x) {
    const auto with_arguments = [&](auto call) {
        return call(handle_.get(), CUBLAS_SIDE_LEFT, operation_for<T>(adjoint), x.rows, x.cols, a.cols,
                    vendor(a.values), a.stride, vendor(scalars), vendor(x.values), x.stride);
    };
    const DeviceArray<T> work = with_arguments(
        [](auto... arguments) { return workspace<T>(ROTATION(mqr_bufferSize), arguments...); });
    with_arguments([&](auto... arguments) {
        require(
            ROTATION(mqr)(arguments..., vendor(work.data()), static_cast<int>(work.size()), status_.data()));
    });
    finish();
}

SPARSESCOPE_INSTANTIATE(Lapack)

} // namespace sparsescope::gpu
