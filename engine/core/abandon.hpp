#pragma once

#include "engine/core/monitor.hpp"

#include <memory>
#include <optional>

namespace sparsescope {

void run_abandonably(std::function<void(const Monitor&)> work, const Monitor& monitor);

/// For library calls that cannot be interrupted. Runs `work(monitor)` on a thread of its own and waits for
/// it. A stop throws Cancelled at once and leaves the thread to finish unobserved, so `work` must own all
/// that it uses. A program must wait for such threads, or end without running the libraries' exit handlers.
template <class Work>
auto abandonable(const Monitor& monitor, Work work) {
    const auto result = std::make_shared<std::optional<std::invoke_result_t<Work, const Monitor&>>>();
    run_abandonably([result, work = std::move(work)](const Monitor& relay) { result->emplace(work(relay)); },
                    monitor);
    return std::move(**result);
}

/// Until no such thread of this module takes up the cores.
void wait_for_abandoned_work(const Monitor& monitor);

} // namespace sparsescope
