#include "engine/device/cuda/dense_api.hpp"

#include "engine/core/build_rows.hpp"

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
void Blas<T>::multiply(T alpha, VectorBlock<T> a, Operation operation, VectorBlock<T> x, T beta,
                       VectorBlock<T> y, Mirror mirror) const {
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
void Blas<T>::solve(VectorBlock<T> a, DenseTriangle triangle, Operation operation, VectorBlock<T> x) const {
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
void Blas<T>::multiply_triangle(cublasSideMode_t side, VectorBlock<T> a, DenseTriangle triangle,
                                VectorBlock<T> x, VectorBlock<T> y) const {
    check(BLAS(trmm)(context.blas(), side, triangle.part, CUBLAS_OP_N, triangle.diagonal, x.rows, x.cols,
                     vendor(&one<T>), vendor(a.values), a.stride, vendor(x.values), x.stride,
                     vendor(y.values), y.stride),
          doing);
}

template <class T>
void Blas<T>::gram(double alpha, VectorBlock<T> a, Operation operation, double beta, VectorBlock<T> c) const {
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
void Blas<T>::scale_lines(cublasSideMode_t side, const Buffer<double>& scales, VectorBlock<T> a) const {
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

template <class T>
Matrix dense_gram(Context& context, const DenseView<T>& a, Operation operation, Timings& timings) {
    const DeviceArray<T> gram =
        context.zeros<T>(require_index(Count{a.cols} * a.cols, "values of the Gram matrix"));
    require_memory(gram.bytes(), "The Gram matrix");
    timings.measure(Phase::solve, [&] {
        if (a.rows > 0 && a.cols > 0) {
            Blas<T>{context}.gram(1, {const_cast<T*>(a.values), a.rows, a.cols}, operation, 0,
                                  {gram.data(), a.cols, a.cols});
        }
        context.synchronize();
    });
    return timings.measure(Phase::download, [&] {
        const Buffer<T> lower = context.download(gram);
        return build_rows<Wide<T>>(a.cols, a.cols, [&](Index i, const auto& emit) {
            for (Index j = 0; j < a.cols; ++j) {
                if (const T value = lower[std::min(i, j) * a.cols + std::max(i, j)]; value != T{}) {
                    emit(j, Wide<T>(j > i && operation == Operation::adjoint ? conjugate(value) : value));
                }
            }
        });
    });
}

#define INSTANTIATE(T) template Matrix dense_gram(Context&, const DenseView<T>&, Operation, Timings&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

template <class T>
DeviceArray<T> invert_on_device(Context& context, DiagonalBlocks<T>& blocks) {
    constexpr const char* doing = "inverting the diagonal blocks";
    Buffer<T>& host = blocks.values;
    const Index block = blocks.block;
    const Index count = blocks.count();
    const DeviceArray<T> factors = context.upload(host);
    parallel_for(count * block, [&](Index j) {
        std::fill_n(host.begin() + Count{j} * block, block, T{});
        host[Count{j} * block + j % block] = 1;
    });
    DeviceArray<T> inverses = context.upload(host);
    struct Start {
        VendorScalar<T>* of_block;
    };
    const auto list_blocks = [&](const DeviceArray<T>& all) {
        Buffer<Start> starts(count);
        parallel_for(count, [&](Index k) { starts[k] = {vendor(all.data() + Count{k} * block * block)}; });
        return context.upload(starts);
    };
    const auto factor_list = list_blocks(factors);
    const auto inverse_list = list_blocks(inverses);
    const DeviceArray<int> statuses(count); // The pivots themselves are examined by the caller.
    check(BLAS(getrfBatched)(context.blas(), block, &factor_list.data()->of_block, block, nullptr,
                             statuses.data(), count),
          doing);
    for (const DenseTriangle triangle :
         {DenseTriangle{CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT}, {CUBLAS_FILL_MODE_UPPER}}) {
        check(BLAS(trsmBatched)(context.blas(), CUBLAS_SIDE_LEFT, triangle.part, CUBLAS_OP_N,
                                triangle.diagonal, block, block, vendor(&one<T>),
                                &factor_list.data()->of_block, block, &inverse_list.data()->of_block, block,
                                count),
              doing);
    }
    host = context.download(factors);
    return inverses;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define INSTANTIATE(T) template DeviceArray<T> invert_on_device(Context&, DiagonalBlocks<T>&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope::gpu
