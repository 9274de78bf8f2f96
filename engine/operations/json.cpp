#include "engine/operations/json.hpp"

#include "engine/operations/advice.hpp"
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

Json time_json(const ProductTime& time) {
    return {{"kernel", time.kernel},   {"seconds", time.seconds},    {"fastest", time.fastest},
            {"slowest", time.slowest}, {"gflops", time.flops / 1e9}, {"bandwidth", time.bandwidth},
            {"error", time.error},     {"correct", time.correct}};
}

Json format_json(const FormatReport& format, double copy_bandwidth) {
    const ProductTime* const best = format.product();

    Json json{{"name", row_for(storage_formats(), format.storage.format).name},
              {"storage", storage_name(format.storage)},
              {"bytes", format.bytes},
              {"index_bytes", format.footprint.index_bytes},
              {"padding", format.padding},
              {"padding_share", format.padding_share()},
              {"fits", format.why_not_fit.empty()},
              {"seconds", best != nullptr ? Json(best->seconds) : Json()},
              {"error", best != nullptr ? Json(best->error) : Json()},
              {"convert_seconds", best != nullptr ? Json(format.convert_seconds) : Json()},
              {"repaid_after", or_null(format.repaid_after)},
              {"kernels", Json::array()}};
    for (const ProductTime& time : format.kernels) {
        json["kernels"].emplace_back(time_json(time))["bandwidth_share"] = time.bandwidth / copy_bandwidth;
    }
    if (!format.why_not_fit.empty()) {
        json["why_not_fit"] = format.why_not_fit;
    }
    if (!format.why_not_timed.empty()) {
        json["why_not_timed"] = format.why_not_timed;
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
        // Every format that is listed has a size.
        if (format.footprint.why_unsuitable.empty()) {
            formats.push_back(format_json(format, result.copy_bandwidth));
        }
    }
    Json fill = Json::array();
    for (const auto& of_height : result.block_fits) {
        std::ranges::transform(of_height, std::back_inserter(fill.emplace_back(Json::array())),
                               &BlockFit::fill);
    }
    const Storage& best = result.formats[result.recommended].storage;
    return with_run({{"formats", formats},
                     {"recommended", row_for(storage_formats(), best.format).name},
                     {"recommended_storage", storage_name(best)},
                     {"advice", describe_recommendation(result)},
                     {"block_size", result.block_size},
                     {"block_fill", fill},
                     {"copy_bandwidth", result.copy_bandwidth > 0 ? Json(result.copy_bandwidth) : Json()}},
                    result.run);
}

Json to_json(const MultiplyResult& result) {
    Json json = time_json(result.time);
    json["storage"] = storage_name(result.storage);
    json["status"] = row_for(statuses, result.status).name;
    json["vectors"] = result.y.cols();
    return with_run(json, result.run);
}

Json to_json(const ExportResult& result) {
    return with_run({{"storage", storage_name(result.storage)}, {"bytes", result.bytes}}, result.run);
}

Json to_json(const CountResult& result) {
    return with_run({{"nonzeros_by_row", std::vector(result.by_row.begin(), result.by_row.end())},
                     {"nonzeros_by_column", std::vector(result.by_column.begin(), result.by_column.end())}},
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
