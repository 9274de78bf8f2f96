#pragma once

#include "engine/core/timings.hpp"
#include "engine/device/cuda/context.hpp"
#include "engine/device/cuda/sparse_api.hpp"
#include "engine/linalg/blocks.hpp"
#include "engine/linalg/vector_block.hpp"
#include "engine/storage/dense.hpp"
#include "engine/storage/product.hpp"

#include <cublas_v2.h>

// Checked calls for cuBLAS.
namespace sparsescope::gpu {

void check(cublasStatus_t status, const char* doing);

#define BLAS(routine) pick<T>(cublasS##routine, cublasD##routine, cublasC##routine, cublasZ##routine)

/// What the routines may assume of a square matrix, and so read only its lower triangle.
enum class Mirror { none, symmetric, hermitian };

struct DenseTriangle {
    cublasFillMode_t part;
    cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT;
};

/// cuBLAS on the context's stream. Those that return a number wait for it; the others only enqueue.
template <class T>
struct Blas {
    Context& context;

    void copy(Index size, const T* from, T* to) const;
    /// y += factor x
    void add(Index size, T factor, const T* x, T* y) const;
    void scale(Index size, double factor, T* x) const;
    [[nodiscard]] double norm(Index size, const T* x) const;
    /// xᵀy, without conjugation.
    [[nodiscard]] T dot(Index size, const T* x, const T* y) const;

    /// y = alpha op(a) x + beta y, by gemv, gemm, symm or hemm.
    void multiply(T alpha, VectorBlock<T> a, Operation operation, VectorBlock<T> x, T beta, VectorBlock<T> y,
                  Mirror mirror = Mirror::none) const;
    /// x = op(triangle)⁻¹ x, by trsv or trsm.
    void solve(VectorBlock<T> a, DenseTriangle triangle, Operation operation, VectorBlock<T> x) const;
    /// y = triangle x, or x triangle; by trmm.
    void multiply_triangle(cublasSideMode_t side, VectorBlock<T> a, DenseTriangle triangle, VectorBlock<T> x,
                           VectorBlock<T> y) const;
    /// The lower triangle of c = alpha op(a) a + beta c, or of alpha a a' + beta c if the operation is
    /// plain; by syrk or herk.
    void gram(double alpha, VectorBlock<T> a, Operation operation, double beta, VectorBlock<T> c) const;
    /// a = diag(scales) a, or a diag(scales); by dgmm.
    void scale_lines(cublasSideMode_t side, const Buffer<double>& scales, VectorBlock<T> a) const;

    [[nodiscard]] DeviceArray<T> identity(Index rows, Index cols) const;
};

/// A'A by herk, or AᵀA by syrk if the operation is `transpose`. It keeps the values that are not zero.
template <class T>
Matrix dense_gram(Context& context, const DenseView<T>& a, Operation operation, Timings& timings);

/// Returns the inverses, on the device, and leaves the factors in `blocks`.
template <class T>
DeviceArray<T> invert_on_device(Context& context, DiagonalBlocks<T>& blocks);

} // namespace sparsescope::gpu
