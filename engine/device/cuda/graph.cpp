#include "engine/device/cuda/graph.hpp"

#include <algorithm>
#include <cmath>

namespace sparsescope::gpu {

Graph::Graph(cudaStream_t stream, const std::function<void()>& enqueue) : stream_(stream) {
    constexpr const char* doing = "recording a graph";
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), doing);
    // The capture must end even after a fault, or the stream stays unusable.
    std::exception_ptr fault;
    try {
        enqueue();
    } catch (...) {
        fault = std::current_exception();
    }
    cudaError_t status = cudaSuccess;
    const auto recorded = acquire<Owned<cudaGraph_t, cudaGraphDestroy>>(
        [&](cudaGraph_t* graph) { status = cudaStreamEndCapture(stream, graph); });
    if (fault) {
        std::rethrow_exception(fault);
    }
    check(status, doing);
    executable_ = acquire<decltype(executable_)>([&](cudaGraphExec_t* executable) {
        check(cudaGraphInstantiate(executable, recorded.get(), 0), doing);
    });
}

void Graph::launch() const {
    check(cudaGraphLaunch(executable_.get(), stream_), "launching a graph");
}

void Pacing::observe(std::span<const double> norms, double seconds) {
    if (norms.empty()) {
        return;
    }
    const auto count = static_cast<int>(norms.size());
    done_ += count;
    left_ -= count;
    seconds_each_ = seconds / count;
    // The batch's rate of convergence is carried on, but trusted only as far again as the run has come.
    likely_left_ = std::max(done_, 16);
    if (norms.back() < norms.front() && target_ > 0) {
        const double decay = std::log(norms.front() / norms.back()) / (count - 1);
        likely_left_ = std::min(likely_left_, std::ceil(std::log(norms.back() / target_) / decay));
    }
}

int Pacing::iterations_within(double seconds) const {
    return static_cast<int>(std::max(1.0, std::min({seconds / seconds_each_, likely_left_, 1.0 * left_})));
}

} // namespace sparsescope::gpu
