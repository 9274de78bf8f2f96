#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"

namespace sparsescope {

inline constexpr std::string_view generator_prefix = "gen:";

struct GeneratorRow {
    std::string_view name;
    std::string_view size_meaning;
    Index largest_size;
    std::string_view help;
    /// The second, optional argument. `setting_meaning` is empty if there is none.
    std::string_view setting_meaning;
    double default_setting;
    double largest_setting;
    Matrix (*build)(Index size, double setting, const Monitor&);
};

std::span<const GeneratorRow> generators();
/// "gen:banded:N[:WIDTH]"
std::string usage_of(const GeneratorRow& row);

/// Builds "gen:NAME:SIZE[:SETTING]". The result is the same on every machine and for any number of threads.
Matrix generate(std::string_view description, const Monitor& monitor = {});

} // namespace sparsescope
