#pragma once

#include <array>
#include <chrono>
#include <numeric>
#include <string_view>

namespace sparsescope {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

enum class Phase { convert, upload, analysis, factor, solve, download, verify };

struct PhaseRow {
    Phase id;
    std::string_view name;
};

inline constexpr std::array phases{
    PhaseRow{Phase::convert, "convert"},   PhaseRow{Phase::upload, "upload"},
    PhaseRow{Phase::analysis, "analysis"}, PhaseRow{Phase::factor, "factor"},
    PhaseRow{Phase::solve, "solve"},       PhaseRow{Phase::download, "download"},
    PhaseRow{Phase::verify, "verify"},
};

/// Wall-clock seconds by phase. A phase that was not needed, or whose result was cached, stays at zero.
class Timings {
public:
    double& operator[](Phase phase) { return seconds_[static_cast<std::size_t>(phase)]; }
    double operator[](Phase phase) const { return seconds_[static_cast<std::size_t>(phase)]; }
    [[nodiscard]] double total() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }

    Timings& operator+=(const Timings& more) {
        for (const PhaseRow& phase : phases) {
            (*this)[phase.id] += more[phase.id];
        }
        return *this;
    }

    /// Runs `work` and adds its time to `phase`. Calls must not nest.
    template <class Work>
    auto measure(Phase phase, const Work& work) {
        const Charge charge((*this)[phase]);
        return work();
    }

private:
    class Charge {
    public:
        explicit Charge(double& account) : account_(account) {}
        Charge(const Charge&) = delete;
        Charge& operator=(const Charge&) = delete;
        ~Charge() { account_ += watch_.seconds(); }

    private:
        double& account_;
        Stopwatch watch_;
    };

    std::array<double, phases.size()> seconds_{};
};

} // namespace sparsescope
