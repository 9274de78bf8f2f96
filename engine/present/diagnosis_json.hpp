#pragma once

#include "engine/analysis/comparison.hpp"
#include "engine/diagnosis/diagnose.hpp"
#include "engine/diagnosis/spectrum.hpp"
#include "engine/present/json.hpp"
#include "engine/present/snippets.hpp"

// The rules of engine/present/json.hpp hold here too.
namespace sparsescope {

Json to_json(const Profile& profile);
Json to_json(const Spectrum& spectrum);
Json to_json(const Diagnosis& diagnosis, const Naming& naming);
Json to_json(const Comparison& comparison);
Json to_json(const RaceResult& result, const SystemSource& source);

} // namespace sparsescope
