#include "engine/device/cuda/invert_blocks.hpp"

#include "engine/core/parallel.hpp"
#include "engine/device/cuda/dense_api.hpp"

namespace sparsescope::gpu {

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
