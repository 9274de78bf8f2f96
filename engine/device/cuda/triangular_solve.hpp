#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/device/cuda/sparse_api.hpp"
#include "engine/storage/bsr.hpp"

namespace sparsescope::gpu {

/// Which triangle of a matrix to solve with, and how.
struct Triangle {
    cusparseFillMode_t part;
    cusparseDiagType_t diagonal;
    bool adjoint = false;

    template <class T>
    [[nodiscard]] cusparseOperation_t operation() const {
        constexpr auto flipped =
            is_complex<T> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
        return adjoint ? flipped : CUSPARSE_OPERATION_NON_TRANSPOSE;
    }
};

/// A triangular solve that has been analysed. The analysis reads the values, so they must be final, and
/// must outlive it.
template <class T>
struct Sweep {
    std::function<void(const T* in, T* out)> enqueue;
    Count bytes = 0;
};

template <class T, class Solver>
Sweep<T> make_sweep(auto&&... arguments) {
    const auto solver = std::make_shared<Solver>(arguments...);
    return {std::bind_front(&Solver::solve, solver), solver->bytes()};
}

/// By SpSV for one vector, else by SpSM. `in` and `out` have room for all of them; SpSM keeps to these.
template <class T>
Sweep<T> prepare_sweep(Context& context, const CsrView<T>& a, Triangle triangle, Index vectors, const T* in,
                       T* out);

/// By bsrsv2 for one vector, else by bsrsm2. The size must be whole blocks.
template <class T>
Sweep<T> prepare_sweep(Context& context, const BsrView<T>& a, Triangle triangle, Index vectors, const T* in,
                       T* out);

} // namespace sparsescope::gpu
