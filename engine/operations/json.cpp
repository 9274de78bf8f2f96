#include "engine/operations/json.hpp"

#include "engine/storage/formats.hpp"

#include <nlohmann/json.hpp>

namespace sparsescope {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

std::string_view device_id(const DeviceInfo& device) {
    return device.gpu ? "gpu" : "cpu";
}

Json with_run(Json json, const RunRecord& run) {
    json["device"] = device_id(run.device);
    json["device_name"] = run.device.name;
    json["scalar"] = run.scalar.name();
    for (const PhaseRow& phase : phases) {
        json["timings"][std::string(phase.name)] = run.timings[phase.id];
    }
    json["timings"]["total"] = run.timings.total();
    json["notes"] = run.notes;
    return json;
}

Json format_json(const FormatReport& format) {
    Json json{{"name", row_for(storage_formats(), format.storage.format).name},
              {"storage", storage_name(format.storage)},
              {"bytes", format.bytes},
              {"index_bytes", format.footprint.index_bytes()},
              {"padding", format.padding},
              {"padding_share", format.padding_share()},
              {"fits", format.why_not_fit.empty()},
              {"seconds", format.product ? Json(format.product->seconds) : Json()},
              {"error", format.product ? Json(format.product->error) : Json()}};
    if (!format.why_not_fit.empty()) {
        json["why_not_fit"] = format.why_not_fit;
    }
    return json;
}

} // namespace

Json to_json(const DeviceList& list) {
    Json devices = Json::array();
    for (const DeviceInfo& device : list.devices) {
        devices.push_back({{"id", device_id(device)},
                           {"name", device.name},
                           {"memory", device.memory},
                           {"details", device.details}});
    }
    return {{"devices", devices}, {"why_no_gpu", list.why_no_gpu.empty() ? Json() : Json(list.why_no_gpu)}};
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

Json to_json(const SurveyResult& result) {
    Json formats = Json::array();
    for (const FormatReport& format : result.formats) {
        formats.push_back(format_json(format));
    }
    const Json recommended = formats[result.recommended]["name"];
    return with_run({{"formats", formats}, {"recommended", recommended}, {"block_size", result.block_size}},
                    result.run);
}

Json to_json(const FactorResult& result) {
    return with_run({{"status", row_for(statuses, result.status).name},
                     {"kind", row_for(preconditioners(), result.kind).name},
                     {"factor_nnz", result.factor_nnz},
                     {"error", result.error ? Json(result.error->relative) : Json()},
                     {"error_is_estimate", result.error && result.error->estimated},
                     {"shift", result.report.shift},
                     {"bad_pivot_row", or_null(result.report.bad_pivot_row)}},
                    result.run);
}

Json to_json(const SolveResult& result) {
    return with_run({{"status", row_for(statuses, result.status).name},
                     {"method", row_for(methods(), result.recipe.method).name},
                     {"precond", row_for(preconditioners(), result.recipe.preconditioner).name},
                     {"iterations", result.iterations},
                     {"relative_residual", result.relative_residual},
                     {"backward_error", result.backward_error},
                     {"restarts", result.restarts},
                     {"shift", result.factor.shift},
                     {"bad_pivot_row", or_null(result.factor.bad_pivot_row)},
                     {"storage", result.storage ? Json(storage_name(*result.storage)) : Json()}},
                    result.run);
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
