#pragma once

#include "engine/core/error.hpp"
#include "engine/core/index_origin.hpp"

#include <any>
#include <functional>
#include <span>
#include <stop_token>

namespace sparsescope {

/// Where a solve stood after one iteration, or one step of refinement. Residuals are relative.
struct Step {
    static constexpr double not_taken = -1;

    double residual = 1; ///< By the method's own account.
    double seconds = 0;  ///< Since the method was started, with its set-up.
    double true_residual = not_taken;
};

/// How long work talks to whoever started it. The callbacks come from one worker thread at a time.
struct Monitor {
    static constexpr double unknown = -1;

    std::stop_token stop{};
    /// `fraction` is within [0, 1], or `unknown`.
    std::function<void(std::string_view stage, double fraction)> on_progress{};
    /// The steps from number `first` on. They replace any sent before from there on.
    std::function<void(int first, std::span<const Step> steps)> on_steps{};
    /// The result so far, from work that has one to show, such as a race.
    std::function<void(const std::any& result)> on_partial_result{};
    IndexOrigin origin{}; ///< For the messages of the work.

    /// Throws Cancelled once a stop is requested. Any thread may call it.
    void check() const {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }

    void report(std::string_view stage, double fraction = unknown) const {
        check();
        if (on_progress) {
            on_progress(stage, fraction);
        }
    }
};

} // namespace sparsescope
