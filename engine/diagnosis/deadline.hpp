#pragma once

#include "engine/core/timings.hpp"

#include <atomic>
#include <condition_variable>
#include <thread>

namespace sparsescope {

/// A stop that comes when the time is up, or when the outer one does.
class Deadline {
public:
    Deadline(double seconds, std::stop_token outer)
        : seconds_(seconds), timer_([this, outer = std::move(outer)](const std::stop_token& disarmed) {
              std::mutex mutex;
              std::unique_lock lock(mutex);
              std::condition_variable_any sleeper;
              while (watch_.seconds() < seconds_ && !outer.stop_requested() && !disarmed.stop_requested()) {
                  sleeper.wait_for(lock, disarmed, std::chrono::milliseconds(10), [] { return false; });
              }
              source_.request_stop();
          }) {}

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

    /// To so long from now, if that is sooner.
    void bring_forward(double seconds) { seconds_ = std::min(seconds_.load(), watch_.seconds() + seconds); }

private:
    Stopwatch watch_;
    std::atomic<double> seconds_;
    std::stop_source source_;
    std::jthread timer_;
};

} // namespace sparsescope
