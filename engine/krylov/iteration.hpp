#pragma once

#include "engine/core/vector.hpp"
#include "engine/linalg/descriptor.hpp"
#include "engine/linalg/stop_reason.hpp"

#include <functional>

namespace sparsescope {

/// One run of a Krylov method from x = 0.
struct Iteration {
    Method method;
    Options options{};
    double target = 0;       ///< The residual norm at which to stop.
    double slope_target = 0; ///< LSMR also stops once |A'r| is at most this times |r|.
    int limit = 1;           ///< The most iterations; at least 1.
    bool by_cublas = false;  ///< On the GPU, GMRES and COCG call cuBLAS in place of our fused kernels.
    /// The rows' weights in the residual norm. Null means ones. LSMR and cuBLAS take none.
    SharedBuffer<double> weights{};
    /// Given the residual norms of the iterations since the last call, about every 25 ms. False gives up.
    std::function<bool(std::span<const double>)> on_norms{};
    /// If set, it is offered the present x at growing intervals, and may fetch it. False gives up.
    std::function<bool(const std::function<Vector()>& fetch)> on_iterate{};
};

struct IterationEnd {
    StopReason outcome = StopReason::running;
    int iterations = 0;
};

} // namespace sparsescope
