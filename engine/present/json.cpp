#include "engine/present/json.hpp"

#include "engine/present/advice.hpp"
#include "engine/present/json_parts.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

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

Json ordering_json(const OrderingReport& report) {
    return {{"ordering", row_for(orderings(), report.ordering).name},
            {"bandwidth", report.bandwidth},
            {"factor_nnz", report.forecast.nnz},
            {"flops", report.forecast.flops},
            {"bytes", report.bytes},
            {"fits", report.fits},
            {"groups", report.groups > 0 ? Json(report.groups) : Json()},
            {"seconds", report.seconds}};
}

Json solver_json(const SolverType& solver) {
    return {{"method", solver.method->name}, {"precond", solver.preconditioner->name}};
}

Json verdict_json(const Answer& answer) {
    return {{"status", row_for(statuses, answer.status).name},
            {"iterations", answer.iterations},
            {"relative_residual", answer.relative_residual},
            {"scaled_residual", answer.scaled_residual},
            {"correct_digits", or_null(answer.correct_digits)},
            {"backward_error", answer.backward_error},
            {"least_squares_error", or_null(answer.least_squares_error)}};
}

Json tried_json(const AttemptRecord& tried) {
    Json json = solver_json(tried.solver);
    json.update({{"device", tried.device},
                 {"why", text_or_null(tried.why)},
                 {"status", tried.status ? row_for(statuses, *tried.status).name : "too_large"},
                 {"relative_residual", tried.status ? Json(tried.relative_residual) : Json()},
                 {"scaled_residual", tried.status ? Json(tried.scaled_residual) : Json()},
                 {"seconds", tried.seconds},
                 {"why_not_solved", text_or_null(tried.why_not_solved)}});
    return json;
}

} // namespace

Json with_run(Json json, const RunRecord& run) {
    json["device"] = run.device.id();
    json["ranks"] = run.device.ranks > 0 ? Json(run.device.ranks) : Json();
    json["device_name"] = run.device.name;
    json["scalar"] = run.scalar.name();
    for (const PhaseRow& phase : phases) {
        json["timings"][std::string(phase.name)] = run.timings[phase.id];
    }
    json["timings"]["total"] = run.timings.total();
    json["notes"] = run.notes;
    return json;
}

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

Json to_json(const RowResult& result) {
    Json similar = Json::array();
    for (const SimilarRow& other : result.similar) {
        similar.push_back({{"row", other.row}, {"cosine", other.cosine}});
    }
    return with_run({{"row", result.row}, {"row_nnz", result.nnz}, {"similar", similar}}, result.run);
}

Json to_json(const GramResult& result) {
    return with_run({{"status", row_for(statuses, result.status).name},
                     {"gram_nnz", result.gram.nnz()},
                     {"error", result.error}},
                    result.run);
}

Json to_json(const ReorderResult& result) {
    Json json = ordering_json(result.report);
    json["scaling"] = row_for(scalings(), result.preprocessing.scaling).name;
    json["natural"] = ordering_json(result.natural);
    std::ranges::transform(result.compared, std::back_inserter(json["orderings"] = Json::array()),
                           ordering_json);
    return with_run(json, result.run);
}

Json to_json(const FactorResult& result) {
    const std::optional<Inertia>& inertia = result.pivots.inertia;
    const Json pivots{{"smallest", result.pivots.smallest},
                      {"largest", result.pivots.largest},
                      {"perturbed", result.perturbed},
                      {"inertia", inertia
                                      ? Json{{"positive", inertia->positive}, {"negative", inertia->negative}}
                                      : Json()}};
    return with_run({{"status", row_for(statuses, result.status).name},
                     {"kind", row_for(factor_kinds(), result.kind).name},
                     {"library", text_or_null(result.library)},
                     {"ordered_by", result.ordering},
                     {"factor_nnz", result.nnz},
                     {"fill", result.error ? Json(result.fill()) : Json()},
                     {"flops", result.flops},
                     {"bytes", result.value_bytes()},
                     {"memory", result.bytes},
                     {"symbolic", result.symbolic},
                     {"error", result.error ? Json(result.error->relative) : Json()},
                     {"error_is_estimate", result.error && result.error->estimated},
                     {"orthogonality", or_null(result.orthogonality)},
                     {"condition", or_null(result.condition)},
                     {"rank", or_null(result.rank)},
                     {"pivots", result.error ? pivots : Json()},
                     {"block", result.block > 0 ? Json(result.block) : Json()},
                     {"shift", result.shift},
                     {"bad_pivot_row", or_null(result.bad_pivot_row)}},
                    result.run);
}

Json to_json(const RhsOrigin& origin) {
    return {{"name", origin.name}, {"made_up", origin.made_up}};
}

Json to_json(const SolveResult& result) {
    const DirectReport direct = result.direct.value_or(DirectReport{});
    Json json = verdict_json(result);
    json.update(solver_json(result.solver));
    json.update({{"rhs", to_json(result.rhs)},
                 {"why", text_or_null(result.why)},
                 {"library", text_or_null(direct.library)},
                 {"ordered_by", text_or_null(direct.ordering)},
                 {"rank", or_null(direct.rank)},
                 {"perturbed_pivots", direct.perturbed},
                 {"restarts", result.restarts},
                 {"shift", result.shift},
                 {"bad_pivot_row", or_null(result.bad_pivot_row)},
                 {"storage", result.storage ? Json(storage_name(*result.storage)) : Json()}});
    json["ksp"] = nullptr;
    if (const std::optional<PetscReport>& petsc = result.petsc) {
        json["ksp"] = {{"type", text_or_null(petsc->ksp)},
                       {"pc", text_or_null(petsc->pc)},
                       {"reason", text_or_null(petsc->reason)},
                       {"options", petsc->options}};
        json.update(petsc->replaces_solver ? Json{{"method", petsc->ksp}, {"precond", petsc->pc}}
                                           : Json::object());
    }
    std::ranges::transform(result.answers, std::back_inserter(json["columns"] = Json::array()), verdict_json);
    std::ranges::transform(result.tried, std::back_inserter(json["attempts"] = Json::array()), tried_json);
    return with_run(json, result.run);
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
