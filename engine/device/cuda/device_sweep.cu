#include "engine/device/cuda/device_sweep.hpp"
#include "engine/device/cuda/launch.cuh"

#include <cub/block/block_reduce.cuh>

#include <numeric>

namespace sparsescope::gpu {
namespace {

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
