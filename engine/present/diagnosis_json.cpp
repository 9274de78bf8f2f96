#include "engine/present/diagnosis_json.hpp"

#include "engine/present/json_node.hpp"

namespace sparsescope {
namespace {

Json finding_json(const Finding& finding, const Naming& naming) {
    constexpr Index most_listed = 100'000;
    return {{"id", row_for(finding_ids(), finding.id).name},
            {"severity", row_for(severities(), finding.severity).name},
            {"rows", finding.rows.list(most_listed)},
            {"row_count", finding.rows.size()},
            {"columns", finding.columns.list(most_listed)},
            {"column_count", finding.columns.size()},
            {"message", finding.message(naming)},
            {"remedy", finding.remedy},
            {"mend", finding.mend == Mend::none ? Json() : Json(row_for(mends(), finding.mend).name)}};
}

Json value_json(Complex value, bool stored, bool complex) {
    return !stored ? Json() : complex ? Json{value.real(), value.imag()} : Json(value.real());
}

} // namespace

Json to_json(const Profile& profile) {
    return {{"value_kind", profile.value_kind},
            {"norms",
             {{"one", profile.one_norm},
              {"infinity", profile.infinity_norm},
              {"frobenius", profile.frobenius_norm}}},
            {"zero_rows", profile.zero_rows},
            {"zero_columns", profile.zero_columns},
            {"pattern_symmetry", or_null(profile.pattern_symmetry)},
            {"numeric_symmetry", or_null(profile.numeric_symmetry)},
            {"dominant_rows", or_null(profile.dominant_rows)},
            {"structural_rank", or_null(profile.structural_rank)},
            {"dm_blocks", or_null(profile.blocks)},
            {"components", profile.components},
            {"strong_components", or_null(profile.strong_components)},
            {"cholesky_candidate", profile.cholesky_candidate},
            {"definiteness", row_for(definiteness_kinds(), profile.definiteness).name}};
}

Json to_json(const Spectrum& spectrum) {
    return {{"eigenvalues",
             {{"min", or_null(spectrum.lowest_eigenvalue)}, {"max", or_null(spectrum.highest_eigenvalue)}}},
            {"singular_values",
             {{"min", or_null(spectrum.smallest_singular_value)},
              {"max", or_null(spectrum.largest_singular_value)}}},
            {"condition", or_null(spectrum.condition())},
            {"condition_estimate", or_null(spectrum.condition_estimate)},
            {"rank", or_null(spectrum.rank)},
            {"spectrum_tolerance", spectrum.tolerance},
            {"notes", spectrum.notes}};
}

Json to_json(const Diagnosis& diagnosis, const Naming& naming) {
    Json json{{"findings", Json::array()},
              {"unchecked", diagnosis.unchecked},
              {"device", "cpu"},
              {"timings", {{"analysis", diagnosis.seconds}}}};
    for (const Finding& finding : diagnosis.findings) {
        Json& added = json["findings"].emplace_back(finding_json(finding, naming));
        if (finding.id == FindingId::null_vector) {
            added["nullity"] = finding.nullity;
        }
    }
    json.update(to_json(diagnosis.profile));
    return json;
}

Json to_json(const Comparison& comparison) {
    const bool complex = comparison.difference.is_complex();
    Json json{{"added", comparison.added},
              {"removed", comparison.removed},
              {"changed", comparison.changed},
              {"unchanged", comparison.unchanged},
              {"distance", comparison.relative_norm},
              {"largest", Json::array()}};
    for (const ChangedEntry& entry : comparison.largest) {
        json["largest"].push_back(
            {{"row", entry.at.row},
             {"col", entry.at.column},
             {"change", change_name(entry.change)},
             {"before", value_json(entry.before, entry.change != Change::added, complex)},
             {"after", value_json(entry.after, entry.change != Change::removed, complex)},
             {"size", entry.size()}});
    }
    return json;
}

Json to_json(const RaceResult& result, const SystemSource& source) {
    Json json = to_json(result);
    for (std::size_t k = 0; k < result.runs.size(); ++k) {
        json["runs"][k]["command"] = as_command_line(result.runs[k], source).code;
    }
    if (result.winner) {
        json["winner"] = json["runs"][*result.winner];
        json["winner"]["index"] = *result.winner;
    }
    return json;
}

} // namespace sparsescope
