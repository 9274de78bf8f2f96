#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"

#include <optional>

namespace sparsescope {

/// A figure is unset where it does not apply, or was not reached; a note then says why.
struct Spectrum {
    std::optional<double> lowest_eigenvalue{}; ///< Of a Hermitian matrix.
    std::optional<double> highest_eigenvalue{};
    std::optional<double> smallest_singular_value{};
    std::optional<double> largest_singular_value{};
    std::optional<double> condition_estimate{}; ///< In the 1-norm.
    std::optional<Index> rank{};
    double tolerance = 0; ///< The loosest that any figure met.
    std::vector<std::string> notes{};

    /// In the 2-norm.
    [[nodiscard]] std::optional<double> condition() const;
};

inline constexpr double spectrum_effort = 60;

/// Runs on the CPU. Each figure may take about `effort` seconds. Refuses a matrix that is not finite.
Spectrum find_spectrum(const Matrix& matrix, double effort = spectrum_effort, const Monitor& monitor = {});

} // namespace sparsescope
