#include "engine/present/json.hpp"

#include "engine/present/results.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {

Json to_json(const DeviceList& list) {
    Json devices = Json::array();
    for (const DeviceInfo& device : list.devices) {
        devices.push_back({{"id", device.id()},
                           {"name", device.name},
                           {"memory", device.memory},
                           {"details", device.details}});
    }
    return {{"devices", devices}, {"why_no_gpu", text_or_null(list.why_no_gpu)}};
}

Json to_json(const LoadedMatrix& loaded) {
    return {{"source", loaded.source},      {"format", loaded.format},
            {"rows", loaded.matrix.rows()}, {"cols", loaded.matrix.cols()},
            {"nnz", loaded.matrix.nnz()},   {"field", loaded.matrix.is_complex() ? "complex" : "real"},
            {"warnings", loaded.warnings},  {"timings", {{"load", loaded.seconds}}}};
}

Json to_json(const Facts& facts) {
    const RowLengths& lengths = facts.row_nnz;
    return {{"row_nnz", {{"min", lengths.min}, {"max", lengths.max}, {"mean", lengths.mean}}},
            {"empty_rows", lengths.empty},
            {"density", facts.density()},
            {"stored_zeros", facts.stored_zeros},
            {"symmetric", facts.symmetric},
            {"hermitian", facts.hermitian},
            {"symmetric_pattern", facts.symmetric_pattern},
            {"lower_bandwidth", facts.lower_bandwidth},
            {"upper_bandwidth", facts.upper_bandwidth},
            {"zero_diagonals", facts.zero_diagonals},
            {"diagonally_dominant", facts.diagonally_dominant},
            {"magnitude", {{"min", facts.smallest_magnitude}, {"max", facts.largest_magnitude}}}};
}

Json to_json(Result result) {
    Json json;
    transfer({json}, result, {});
    return json;
}

Json to_json(const ExportResult& result) {
    return with_run({{"storage", storage_name(result.storage)}, {"bytes", result.bytes}}, result.run);
}

Json to_json(const CountResult& result) {
    return with_run({{"nonzeros_by_row", std::vector(result.by_row.begin(), result.by_row.end())},
                     {"nonzeros_by_column", std::vector(result.by_column.begin(), result.by_column.end())}},
                    result.run);
}

Json to_json(const std::vector<Step>& history) {
    Json json = Json::array();
    for (const Step& step : history) {
        json.push_back(
            {{"residual", step.residual},
             {"true_residual", step.true_residual == Step::not_taken ? Json() : Json(step.true_residual)},
             {"seconds", step.seconds}});
    }
    return json;
}

Json to_json(const Parameters& parameters) {
    Json json = Json::object();
    for (const Parameter& parameter : parameters) {
        std::string key(parameter.about.name);
        std::ranges::replace(key, '-', '_');
        const std::string value = parameter.get();
        const bool literal = parameter.kind == Parameter::Kind::flag ||
                             (parameter.kind == Parameter::Kind::number && value != "auto");
        json[key] = literal ? Json::parse(value) : Json(value);
    }
    return json;
}

} // namespace sparsescope
