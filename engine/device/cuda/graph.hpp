#pragma once

#include "engine/device/cuda/runtime.hpp"

#include <functional>
#include <span>

namespace sparsescope::gpu {

/// Work that was recorded once and can be launched many times, at the cost of one launch.
class Graph {
public:
    /// Records what `enqueue` puts on the stream, without running it. `enqueue` must not allocate or wait.
    Graph(cudaStream_t stream, const std::function<void()>& enqueue);

    void launch() const;

private:
    cudaStream_t stream_;
    Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

/// Decides how many iterations to queue before the host next looks at the state. Looking costs a wait,
/// and iterations that are queued past the end cost launches and triangular solves.
class Pacing {
public:
    Pacing(double target, int limit, double seconds_between_looks)
        : target_(target), left_(limit), seconds_between_looks_(seconds_between_looks) {}

    /// Takes the residual norms of the last batch, and the time that it took.
    void observe(std::span<const double> norms, double seconds);

    [[nodiscard]] bool has_observed() const { return seconds_each_ > 0; }
    /// How many iterations take about `seconds`, or are likely to reach the target if that is sooner.
    [[nodiscard]] int iterations_within(double seconds) const;
    [[nodiscard]] int next_batch() const { return iterations_within(seconds_between_looks_); }

private:
    double target_;
    int left_;
    double seconds_between_looks_;
    double seconds_each_ = 0;
    double likely_left_ = 1;
    int done_ = 0;
};

} // namespace sparsescope::gpu
