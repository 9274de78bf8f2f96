#pragma once

#include "engine/core/parallel.hpp"

#include <condition_variable>
#include <mutex>

namespace sparsescope {

/// Moves pieces of a stream through three stages, with one reused Slot for each thread:
/// `produce(slot)`, one at a time, until it returns false; `work(slot)`, in parallel;
/// and `commit(slot)`, one at a time, in the order of production.
template <class Slot, class Produce, class Work, class Commit>
void run_pipeline(const Produce& produce, const Work& work, const Commit& commit) {
    std::mutex producing;
    Count produced = 0;
    std::mutex committing;
    std::condition_variable turn_passed;
    Count committed = 0;
    bool failed = false;

    const auto pass_one = [&](Slot& slot) {
        std::unique_lock produce_lock(producing);
        if (!produce(slot)) {
            return false;
        }
        const Count turn = produced++;
        produce_lock.unlock();

        work(slot);

        std::unique_lock commit_lock(committing);
        turn_passed.wait(commit_lock, [&] { return failed || committed == turn; });
        if (failed) {
            return false;
        }
        commit(slot);
        ++committed;
        turn_passed.notify_all();
        return true;
    };

    parallel_tasks(thread_count(), [&](int /*thread*/) {
        try {
            for (Slot slot; pass_one(slot);) {
            }
        } catch (...) {
            const std::lock_guard lock(committing);
            failed = true;
            turn_passed.notify_all();
            throw;
        }
    });
}

} // namespace sparsescope
