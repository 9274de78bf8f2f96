#include "engine/storage/formats.hpp"
#include "ui/workspace/schema.hpp"

namespace sparsescope::ui::schema {
namespace {

constexpr auto precisions = std::to_array<Choice<Precision>>(
    {{Precision::float64, "double", ""}, {Precision::float32, "single", ""}});

constexpr auto changes = std::to_array<Choice<Change>>(
    {{Change::changed, "changed", ""}, {Change::removed, "removed", ""}, {Change::added, "added", ""}});

} // namespace

void transfer(Node node, Status& value) {
    std::string name(row_for(statuses, value).name);
    transfer(node, name);
    value = row_named(statuses, name, "status").id;
}

void transfer(Node node, Storage& value) {
    std::string name = storage_name(value);
    transfer(node, name);
    value = parse_storage(name);
}

void transfer(Node node, SolverType& value) {
    node("method", value.method, methods());
    node("precond", value.preconditioner, preconditioners());
}

void transfer(Node node, Timings& value) {
    for (const PhaseRow& phase : phases) {
        node(std::string(phase.name), value[phase.id]);
    }
}

void transfer(Node node, RunRecord& value) {
    node("gpu", value.device.gpu);
    node("ranks", value.device.ranks);
    node("device", value.device.name);
    node("memory", value.device.memory);
    node("details", value.device.details);
    node("precision", value.scalar.precision, precisions);
    node("complex", value.scalar.complex);
    node("timings", value.timings);
    node("notes", value.notes);
}

void transfer(Node node, SummaryLine& value) {
    node("label", value.label);
    node("value", value.value);
    node("help", value.help);
    node("lists_options", value.lists_options);
}

void transfer(Node node, Renumbering& value) {
    node.json = node.reading ? node.json : Json::object(); // Even one that changes nothing is there.
    node("rows", value.rows);
    node("cols", value.cols);
}

void transfer(Node node, Preprocessing& value) {
    node("ordering", value.ordering, orderings());
    node("scaling", value.scaling, scalings());
    node("permutation", value.permutation);
}

void transfer(Node node, NamedMatrix& value) {
    node("name", value.name);
    node("entries", value.matrix);
}

void transfer(Node node, FactorResult& value) {
    node("kind", value.kind);
    node("rows", value.rows);
    node("cols", value.cols);
    node("nnz", value.nnz);
    node("symbolic", value.symbolic);
    node("parts", value.parts);
    node("order", value.order);
    node("row_scales", value.scales.rows);
    node("column_scales", value.scales.cols);
}

void transfer(Node node, SimilarRow& value) {
    node("row", value.row);
    node("cosine", value.cosine);
}

void transfer(Node node, RowResult& value) {
    node("record", value.run);
    node("row", value.row);
    node("nnz", value.nnz);
    node("values", value.values);
    node("similar", value.similar);
}

void transfer(Node node, LeftOut& value) {
    node("title", value.title);
    node("why", value.why);
}

void transfer(Node node, PetscReport& value) {
    node("ksp", value.ksp);
    node("pc", value.pc);
    node("options", value.options);
}

void transfer(Node node, RaceRun& value) {
    node("settings", parameters(value.settings) + parameters(value.settings.execution));
    node("status", value.result.status);
    node("recipe", value.result.solver);
    node("iterations", value.result.iterations);
    node("relative_residual", value.result.relative_residual);
    // A race that was saved without it went by the relative residual.
    value.result.scaled_residual = node.reading ? value.result.relative_residual : value.result.residual();
    node("scaled_residual", value.result.scaled_residual);
    node("uneven_rows", value.uneven_rows);
    node("shift", value.result.shift);
    node("petsc", value.result.petsc);
    node("record", value.result.run);
    node("finished", value.finished);
    node("seconds", value.seconds);
    node("curve", value.curve);
    node("explanation", value.explanation);
}

void transfer(Node node, RaceResult& value) {
    node("status", value.status);
    node("runs", value.runs);
    node("winner", value.winner);
    node("left_out", value.left_out);
}

void transfer(Node node, ProductTime& value) {
    node("kernel", value.kernel);
    node("seconds", value.seconds);
    node("fastest", value.fastest);
    node("slowest", value.slowest);
    node("flops", value.flops);
    node("bandwidth", value.bandwidth);
    node("error", value.error);
    node("correct", value.correct);
}

void transfer(Node node, FormatReport& value) {
    node("storage", value.storage);
    node("bytes", value.bytes);
    node("padding", value.padding);
    node("slots", value.footprint.slot_count);
    node("index_bytes", value.footprint.index_bytes);
    node("mirrored", value.footprint.mirrored);
    node("why_unsuitable", value.footprint.why_unsuitable);
    node("why_not_fit", value.why_not_fit);
    node("why_not_timed", value.why_not_timed);
    node("kernels", value.kernels);
    node("convert_seconds", value.convert_seconds);
    node("repaid_after", value.repaid_after);
    node("never_repaid", value.never_repaid);
}

void transfer(Node node, SurveyResult& value) {
    node("record", value.run);
    node("formats", value.formats);
    node("recommended", value.recommended);
    node("block_size", value.block_size);
    node("product", parameters(value.product));
    node("rows", value.product.rows);
    node("copy_bandwidth", value.copy_bandwidth);
}

void transfer(Node node, ChangedEntry& value) {
    transfer(node, value.at);
    node("change", value.change, changes);
    node("before", value.before);
    node("after", value.after);
}

// Its difference and its changes are the entries and the classes of its matrix.
void transfer(Node node, Comparison& value) {
    node("relative_tolerance", value.settings.relative);
    node("absolute_tolerance", value.settings.absolute);
    node("added", value.added);
    node("removed", value.removed);
    node("changed", value.changed);
    node("unchanged", value.unchanged);
    node("relative_norm", value.relative_norm);
    node("largest", value.largest);
    node("note", value.note);
}

void transfer(Node node, Spectrum& value) {
    node("lowest_eigenvalue", value.lowest_eigenvalue);
    node("highest_eigenvalue", value.highest_eigenvalue);
    node("smallest_singular_value", value.smallest_singular_value);
    node("largest_singular_value", value.largest_singular_value);
    node("condition_estimate", value.condition_estimate);
    node("rank", value.rank);
    node("tolerance", value.tolerance);
    node("notes", value.notes);
}

} // namespace sparsescope::ui::schema
