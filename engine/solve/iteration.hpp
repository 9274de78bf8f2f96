#pragma once

#include "engine/core/scalar.hpp"
#include "engine/solve/methods.hpp"
#include "engine/solve/outcome.hpp"

#include <functional>

namespace sparsescope {

/// One run of a Krylov method from x = 0.
struct Iteration {
    Method method = Method::cg;
    double target = 0; ///< The residual norm at which to stop.
    int limit = 1;     ///< The most iterations; at least 1.
    int restart = 30;
    /// Given the residual norms of the iterations since the last call, about every 25 ms.
    std::function<void(std::span<const double>)> on_norms{};
};

struct IterationEnd {
    Outcome outcome = Outcome::running;
    int iterations = 0;
};

} // namespace sparsescope
