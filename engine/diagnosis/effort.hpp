#pragma once

#include "engine/solve/factoring.hpp"

namespace sparsescope {

/// Decides from counts what is worth its time, so that a matrix always gets the same checks, and does the
/// factoring. That is on the CPU, with an engine of its own: a factor that it kept would change what a later
/// solve chooses, and how long that takes.
class Effort {
public:
    /// Each step may take about `seconds`.
    Effort(double seconds, const Monitor& monitor) : seconds_(seconds), monitor_(monitor) {}

    [[nodiscard]] const Monitor& monitor() const { return monitor_; }
    [[nodiscard]] Engine& engine() { return engine_; }

    /// For sorting or matching, which take up to a microsecond for each item. A little is always allowed.
    [[nodiscard]] bool allows_search(Count items) const {
        return static_cast<double>(items) <= 2e5 + 1e6 * seconds_;
    }
    [[nodiscard]] int allowed_products(const Matrix& a) const;

    [[nodiscard]] bool allows_factoring(const Matrix& a);
    /// Nothing if it would take too long, or not fit.
    std::optional<Factored> factor(const Matrix& a, Method method);
    [[nodiscard]] InverseProduct inverse(const Factored& factored) const;

private:
    double seconds_;
    const Monitor& monitor_;
    Engine engine_;
};

Parameter effort_parameter(double& seconds);

} // namespace sparsescope
