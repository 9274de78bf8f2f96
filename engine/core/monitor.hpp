#pragma once

#include "engine/core/error.hpp"

#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

namespace sparsescope {

/// How long work talks to whoever started it. The callbacks come from one worker thread at a time.
struct Monitor {
    static constexpr double unknown = -1;

    std::stop_token stop{};
    /// `fraction` is within [0, 1], or `unknown`.
    std::function<void(std::string_view stage, double fraction)> on_progress{};
    /// Relative residuals from iteration `first` on. They replace any sent before from there on.
    std::function<void(int first, std::span<const double> residuals)> on_residuals{};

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
