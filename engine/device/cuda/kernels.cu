#include "engine/device/cuda/kernels.hpp"

#include "engine/device/cuda/launch.cuh"
#include "engine/linalg/factors.hpp"

#include <cub/block/block_reduce.cuh>
#include <numeric>

namespace sparsescope::gpu {
namespace {

template <class T>
__global__ void scatter_row(EllView<T> a, Index row, T* dense) {
    if (const Count k = thread_index(); k < a.row_length[row]) {
        dense[a.columns[k * a.rows + row]] = a.values[k * a.rows + row];
    }
}

template <class T>
__global__ void shift_diagonal(CsrView<T> a, Real<T> factor, T* shifted) {
    if (const Count i = thread_index(); i < a.rows) {
        for (Index k = a.row_start[i]; k < a.row_start[i + 1]; ++k) {
            shifted[k] = a.columns[k] == i ? a.values[k] * factor : a.values[k];
        }
    }
}

template <class View>
__global__ void lower_to_bad_pivot(View factor, bool cholesky, Index* first_row) {
    if (const Count row = thread_index(); row < factor.rows) {
        factor.walk(static_cast<Index>(row), [=](Index i, Index j, auto value, Count /*slot*/) {
            if (i == j && !is_good_pivot(value, cholesky)) {
                atomicMin(first_row, i);
            }
        });
    }
}

/// Overwrites b with the residual.
template <class T>
__global__ void sweep_rows(CsrView<T> a, const T* x, T* b, SweepUnits units, RowTotals* of_blocks) {
    RowTotals totals;
    for (Count i = thread_index(); i < a.rows; i += Count{gridDim.x} * block_threads) {
        b[i] = totals.add_row(a, x, b[i], static_cast<Index>(i), units);
    }
    totals = cub::BlockReduce<RowTotals, block_threads>().Sum(totals);
    if (threadIdx.x == 0) {
        of_blocks[blockIdx.x] = totals;
    }
}

} // namespace

template <class T>
void Kernels<T>::copy_shifted(const Context& context, const CsrView<T>& a, double shift, T* shifted) {
    launch(context, a.rows, shift_diagonal<Native<T>>, native(a), static_cast<Real<T>>(1 + shift),
           native(shifted));
}

template <class T>
void Kernels<T>::find_bad_pivot(const Context& context, const CsrView<T>& factor, bool cholesky,
                                Index* first_row) {
    launch(context, factor.rows, lower_to_bad_pivot<CsrView<Native<T>>>, native(factor), cholesky, first_row);
}

template <class T>
void Kernels<T>::find_bad_pivot(const Context& context, const BsrView<T>& factor, bool cholesky,
                                Index* first_row) {
    launch(context, factor.rows, lower_to_bad_pivot<BsrView<Native<T>>>, native(factor), cholesky, first_row);
}

template <class T>
void Kernels<T>::expand_row(const Context& context, const EllView<T>& a, Index row, T* dense) {
    launch(context, a.width, scatter_row<Native<T>>, native(a), row, native(dense));
}

SPARSESCOPE_INSTANTIATE(Kernels)

template <class T>
ResidualSweep sweep_on_device(Context& context, const CsrView<T>& a, const Buffer<T>& x, const Buffer<T>& b,
                              SweepUnits units) {
    const DeviceArray<T> unknowns = context.upload(x);
    const DeviceArray<T> residual = context.upload(b);
    const DeviceArray<RowTotals> of_blocks(1024);
    launch(context, of_blocks.size() * block_threads, sweep_rows<Native<T>>, native(a),
           native(unknowns.data()), native(residual.data()), units, of_blocks.data());
    const Buffer<RowTotals> parts = context.download(of_blocks);
    return {std::accumulate(parts.begin(), parts.end(), RowTotals{}), Vector(context.download(residual))};
}

template ResidualSweep sweep_on_device(Context&, const CsrView<double>&, const Buffer<double>&,
                                       const Buffer<double>&, SweepUnits);
template ResidualSweep sweep_on_device(Context&, const CsrView<Complex>&, const Buffer<Complex>&,
                                       const Buffer<Complex>&, SweepUnits);

} // namespace sparsescope::gpu
