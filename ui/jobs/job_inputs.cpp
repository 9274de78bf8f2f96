#include "ui/jobs/job_inputs.hpp"

#include "engine/io/right_hand_sides.hpp"
#include "engine/present/snippets.hpp"

namespace sparsescope::ui {

Columns readRightHandSides(const MatrixItem& system, Warnings& warnings, const Monitor& monitor) {
    const RightHandSide& rhs = system.rhs;
    if (rhs.madeUp) {
        return {};
    }
    if (!rhs.isChosen() && !rhs.own.doubt.empty()) {
        refuse("{} Choose the right-hand side in the Solve panel.", rhs.own.doubt);
    }
    Columns columns = !rhs.isChosen() ? rhs.own.columns : rhs.chosen == rhs.keptFrom ? rhs.kept : Columns();
    if (rhs.isChosen() && columns.empty()) {
        Warnings ofMatrix;
        std::ranges::transform(system.warnings, std::back_inserter(ofMatrix),
                               [](const QString& text) { return text.toStdString(); });
        columns =
            read_columns(rhs.chosen.file, system.facts.rows, warnings, {.variable = rhs.chosen.variable},
                         spelling_of(options_for(system.readingFlags), ofMatrix), monitor);
    }
    require_rhs_length(columns, system.facts.rows);
    return columns;
}

Columns usableRhs(const MatrixItem& system, Warnings& notes, const Monitor& monitor) {
    try {
        return readRightHandSides(system, notes, monitor);
    } catch (const InputError& error) {
        notes.push_back(fmt::format("The right-hand side was left out. {}", error.what()));
        return {};
    }
}

} // namespace sparsescope::ui
