#pragma once

#include "engine/analysis/comparison.hpp"
#include "engine/api/race.hpp"
#include "engine/diagnosis/diagnose.hpp"
#include "engine/diagnosis/spectrum.hpp"
#include "engine/present/summary.hpp"

namespace sparsescope {

Summary summarise(const Profile& profile, const Facts& facts);
Summary summarise(const Spectrum& spectrum);
Summary summarise(const Comparison& comparison);

/// "2 → 2.5", "added: 7" or "removed: 7"
std::string describe_change(const ChangedEntry& entry, std::optional<int> digits = {});
/// A sentence on how it finished, or why it did not.
std::string describe_run(const RaceRun& run);

/// The positions of the runs: those that finished by their time, and then the others by their residual.
std::vector<std::size_t> standings(const RaceResult& result);

} // namespace sparsescope
