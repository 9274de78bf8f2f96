#pragma once

#include "engine/analysis/facts.hpp"
#include "engine/core/parameter.hpp"

namespace sparsescope {

/// As classes of entries, a later one shows over an earlier one.
enum class Change : std::uint8_t { none, changed, removed, added };

std::string_view change_name(Change change);

/// Values a and b agree if |a - b| <= absolute + relative * max(|a|, |b|).
struct ComparisonSettings {
    double relative = 0;
    double absolute =
        0; ///< If it is not zero, an entry this small that only one matrix stores is ignored too.
    int listed = 20;
};

struct ChangedEntry {
    Position at{};
    Change change = Change::changed;
    Complex before{};
    Complex after{};

    /// Infinite if either value is not finite.
    [[nodiscard]] double size() const;
};

struct Comparison {
    ComparisonSettings settings{};
    Matrix difference{};                  ///< After less before, wherever either has an entry.
    SharedBuffer<std::uint8_t> changes{}; ///< The Change of each of those.
    Count added = 0;
    Count removed = 0;
    Count changed = 0;
    Count unchanged = 0;
    double relative_norm = 0;            ///< |after - before| / |before| in the Frobenius norm.
    std::vector<ChangedEntry> largest{}; ///< The largest first.
    std::string note{};                  ///< Says so if the sizes differ.
};

Comparison compare_matrices(const Matrix& before, const Matrix& after, const ComparisonSettings& settings,
                            const Monitor& monitor = {});

inline Parameters parameters(ComparisonSettings& settings) {
    return {number_parameter({"tol", "Relative tolerance",
                              "Values agree if they differ by at most this share of the larger."},
                             settings.relative, 0, 1),
            number_parameter({"abs-tol", "Absolute tolerance",
                              "Values agree if they differ by at most this. Added and removed entries that "
                              "small are ignored."},
                             settings.absolute, 0, std::numeric_limits<double>::max()),
            whole_parameter({"largest", "Changes to list", "How many of the largest changes to list."},
                            settings.listed, 0, 100'000)};
}

} // namespace sparsescope
