#include "engine/device/cuda/dense_gram.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/device/cuda/dense_api.hpp"

namespace sparsescope::gpu {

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

} // namespace sparsescope::gpu
