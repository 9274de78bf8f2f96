#pragma once

#include "engine/device/cuda/runtime.hpp"

#include <functional>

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

} // namespace sparsescope::gpu
