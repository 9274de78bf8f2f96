#include "ui/workspace/schema.hpp"

namespace sparsescope::ui::schema {
namespace {

constexpr auto runKinds = std::to_array<Choice<RunKind>>({
    {RunKind::Convert, "convert", ""},
    {RunKind::Row, "row", ""},
    {RunKind::Reorder, "reorder", ""},
    {RunKind::Factor, "factor", ""},
    {RunKind::Solve, "solve", ""},
    {RunKind::Race, "race", ""},
    {RunKind::Timing, "timing", ""},
});

} // namespace

void transfer(Node node, FileRecord& value) {
    node("path", value.path);
    node("absolute_path", value.absolutePath);
    node("bytes", value.bytes);
    node("sha256", value.checksum);
}

void transfer(Node node, VectorPlace& value) {
    node("file", value.file);
    node("variable", value.variable);
}

void transfer(Node node, RightHandSide& value) {
    node("own", value.own.columns);
    node("own_name", value.own.name);
    node("doubt", value.own.doubt);
    node("choices", value.own.choices);
    transfer(node, value.chosen);
    node("from_file", value.kept);
    node("made_up", value.madeUp);
    value.keptFrom = value.kept.empty() ? VectorPlace() : value.chosen;
}

void transfer(Node node, MatrixRecord& value) {
    MatrixItem& item = value.item;
    node("id", item.id);
    node("parent", item.parent);
    node("name", item.name);
    node("storage", item.storage);
    if (item.storage) {
        return; // All else is its parent's.
    }
    node("origin", item.origin);
    node("warnings", item.warnings);
    node("rows", item.facts.rows);
    node("cols", item.facts.cols);
    node("nnz", item.facts.nnz);
    node("source", item.source);
    node("file", value.file);
    node("reading_flags", item.readingFlags);
    node("entries", value.entries);
    node("rhs", item.rhs);
    node("names", value.names);
    node("fields", value.fields);
    node("made_by", item.madeBy);
    node("sketch", item.sketch);
    node("arrangement", item.preprocessing);
    node("lines", item.lines);
    node("classes", item.classes.ofEntry);
    node("comparison", item.comparison);
    node("spectrum", item.analysis.spectrum);
    item.classes.kind = item.comparison ? EntryClasses::Changes : EntryClasses::Fill;
}

void transfer(Node node, Run& value) {
    node("id", value.id);
    node("matrix", value.matrix);
    node("kind", value.kind, runKinds);
    node("title", value.title);
    node("status", value.status);
    node("ended", value.ended);
    node("command", value.command);
    node("settings", value.settings);
    node("summary", value.summary);
    node("record", value.record);
    node("product", value.product);
    node("order", value.order);
    node("factors", value.factors);
    node("row", value.row);
    node("race", value.race);
    node("survey", value.survey);
    node("rhs_flags", value.rhsFlags);
    node("tolerance", value.tolerance);
    node("history", value.history);
    node("iterations", value.iterations);
    node("relative_residual", value.residual);
    node("scaled_residual", value.scaledResidual);
    node("correct_digits", value.correctDigits);
    node("rhs", value.rhs);
    node("rhs_name", value.rhsName);
    node("solutions", value.solutions);
    if (!value.solutions.empty()) {
        node("residual", value.residualVector);
    }
}

void transfer(Node node, QRectF& value) {
    QPointF corner = value.topLeft();
    QSizeF size = value.size();
    node("top", corner.ry());
    node("left", corner.rx());
    node("height", size.rheight());
    node("width", size.rwidth());
    value = {corner, size};
}

void transfer(Node node, ViewState& value) {
    node("tab", value.tab);
    node("panel", value.panel);
    node("visible", value.visible);
    node("colour", value.colouring, colourings());
    node("bars", value.bars);
    node("arrays", parameters(value.arrays));
    node("steps", parameters(value.steps));
    node("lesson", value.lesson);
    node("page", value.page);
}

void transfer(Node node, Workspace& value, std::vector<MatrixRecord>& matrices) {
    Work& work = value.work;
    node("notes", work.notes);
    node("matrices", matrices);
    node("runs", work.runs);
    node("current_matrix", work.currentMatrix);
    node("current_run", work.currentRun);
    node("selected_rows", work.selection.rows);
    node("selected_columns", work.selection.columns);
    node("cursor", work.cursor);
    node("view", value.view);
    node("draft_of", value.draftOf);
    node("embeds", value.embeds);
}

} // namespace sparsescope::ui::schema
