#pragma once

#include "engine/api/factor.hpp"
#include "engine/api/files.hpp"
#include "engine/api/gram.hpp"
#include "engine/api/reorder.hpp"
#include "engine/api/row.hpp"
#include "engine/api/solve.hpp"
#include "engine/api/storage.hpp"

#include <nlohmann/json_fwd.hpp>

// Results as JSON. Scripts rely on the keys: add to them, and never rename or remove one.
// Indices count from 0, times are seconds, and a number that is not finite is null.
namespace sparsescope {

using Json = nlohmann::ordered_json;

Json to_json(const DeviceList& list);
Json to_json(const LoadedMatrix& loaded);
Json to_json(const Facts& facts);
Json to_json(const SurveyResult& result);
Json to_json(const MultiplyResult& result);
Json to_json(const ExportResult& result);
Json to_json(const CountResult& result);
Json to_json(const RowResult& result);
Json to_json(const GramResult& result);
Json to_json(const ReorderResult& result);
Json to_json(const FactorResult& result);
Json to_json(const RhsOrigin& origin);
Json to_json(const SolveResult& result);
Json to_json(const std::vector<Step>& history);
Json to_json(const Parameters& parameters);

} // namespace sparsescope
