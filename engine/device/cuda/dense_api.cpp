#include "engine/device/cuda/dense_api.hpp"

#include "engine/core/vector.hpp"

namespace sparsescope::gpu {
namespace {

constexpr const char* doing = "computing with dense matrices";

template <class T>
cublasOperation_t operation_for(Operation operation) {
    if (operation == Operation::plain) {
        return CUBLAS_OP_N;
    }
    return operation == Operation::adjoint && is_complex<T> ? CUBLAS_OP_C : CUBLAS_OP_T;
}

} // namespace

template <class T>
void Blas<T>::copy(Index size, const T* from, T* to) const {
    check(BLAS(copy)(context.blas(), size, vendor(from), 1, vendor(to), 1), doing);
}

template <class T>
void Blas<T>::add(Index size, T factor, const T* x, T* y) const {
    const VendorScalar<T> alpha = aligned(factor);
    check(BLAS(axpy)(context.blas(), size, &alpha, vendor(x), 1, vendor(y), 1), doing);
}

template <class T>
void Blas<T>::scale(Index size, double factor, T* x) const {
    const auto alpha = static_cast<Real<T>>(factor);
    check(pick<T>(cublasSscal, cublasDscal, cublasCsscal, cublasZdscal)(context.blas(), size, &alpha,
                                                                        vendor(x), 1),
          doing);
}

template <class T>
double Blas<T>::norm(Index size, const T* x) const {
    Real<T> result = 0;
    check(pick<T>(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(context.blas(), size, vendor(x), 1,
                                                                        &result),
          doing);
    return result;
}

template <class T>
T Blas<T>::dot(Index size, const T* x, const T* y) const {
    alignas(VendorScalar<T>) T result{};
    check(pick<T>(cublasSdot, cublasDdot, cublasCdotu, cublasZdotu)(context.blas(), size, vendor(x), 1,
                                                                    vendor(y), 1, vendor(&result)),
          doing);
    return result;
}

template <class T>
void Blas<T>::multiply(T alpha, Block<T> a, Operation operation, Block<T> x, T beta, Block<T> y,
                       Mirror mirror) const {
    const VendorScalar<T> times_a = aligned(alpha);
    const VendorScalar<T> times_y = aligned(beta);
    const auto call = [&](auto routine, Index x_step, Index y_step, auto... shape) {
        check(routine(context.blas(), shape..., &times_a, vendor(a.values), a.stride, vendor(x.values),
                      x_step, &times_y, vendor(y.values), y_step),
              doing);
    };
    if (x.cols == 1) {
        call(BLAS(gemv), 1, 1, operation_for<T>(operation), a.rows, a.cols);
    } else if (mirror == Mirror::none || operation != Operation::plain) {
        call(BLAS(gemm), x.stride, y.stride, operation_for<T>(operation), CUBLAS_OP_N, y.rows, y.cols,
             x.rows);
    } else {
        call(mirror == Mirror::hermitian ? pick<T>(cublasSsymm, cublasDsymm, cublasChemm, cublasZhemm)
                                         : BLAS(symm),
             x.stride, y.stride, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, y.rows, y.cols);
    }
}

template <class T>
void Blas<T>::solve(Block<T> a, DenseTriangle triangle, Operation operation, Block<T> x) const {
    if (x.cols == 1) {
        check(BLAS(trsv)(context.blas(), triangle.part, operation_for<T>(operation), triangle.diagonal,
                         x.rows, vendor(a.values), a.stride, vendor(x.values), 1),
              doing);
        return;
    }
    check(BLAS(trsm)(context.blas(), CUBLAS_SIDE_LEFT, triangle.part, operation_for<T>(operation),
                     triangle.diagonal, x.rows, x.cols, vendor(&one<T>), vendor(a.values), a.stride,
                     vendor(x.values), x.stride),
          doing);
}

template <class T>
void Blas<T>::multiply_triangle(cublasSideMode_t side, Block<T> a, DenseTriangle triangle, Block<T> x,
                                Block<T> y) const {
    check(BLAS(trmm)(context.blas(), side, triangle.part, CUBLAS_OP_N, triangle.diagonal, x.rows, x.cols,
                     vendor(&one<T>), vendor(a.values), a.stride, vendor(x.values), x.stride,
                     vendor(y.values), y.stride),
          doing);
}

template <class T>
void Blas<T>::gram(double alpha, Block<T> a, Operation operation, double beta, Block<T> c) const {
    const auto call = [&](auto routine, const auto times_a, const auto times_c) {
        check(routine(context.blas(), CUBLAS_FILL_MODE_LOWER, operation_for<T>(operation), c.rows,
                      operation == Operation::plain ? a.cols : a.rows, &times_a, vendor(a.values), a.stride,
                      &times_c, vendor(c.values), c.stride),
              doing);
    };
    if (operation == Operation::transpose) {
        call(BLAS(syrk), aligned(make_scalar<T>(alpha)), aligned(make_scalar<T>(beta)));
    } else {
        call(pick<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk), static_cast<Real<T>>(alpha),
             static_cast<Real<T>>(beta));
    }
}

template <class T>
void Blas<T>::scale_lines(cublasSideMode_t side, const Buffer<double>& scales, Block<T> a) const {
    const DeviceArray<T> diagonal = context.upload(*Vector(scales).as<T>());
    check(BLAS(dgmm)(context.blas(), side, a.rows, a.cols, vendor(a.values), a.stride,
                     vendor(diagonal.data()), 1, vendor(a.values), a.stride),
          doing);
    context.synchronize();
}

template <class T>
DeviceArray<T> Blas<T>::identity(Index rows, Index cols) const {
    DeviceArray<T> matrix = context.zeros<T>(Count{rows} * cols);
    const DeviceArray<T> ones = context.upload(Buffer<T>(cols, T(1)));
    check(BLAS(copy)(context.blas(), cols, vendor(ones.data()), 1, vendor(matrix.data()), rows + 1), doing);
    context.synchronize();
    return matrix;
}

SPARSESCOPE_INSTANTIATE(Blas)

} // namespace sparsescope::gpu
