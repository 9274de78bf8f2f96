#include "engine/device/cuda/graph.hpp"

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

} // namespace sparsescope::gpu
