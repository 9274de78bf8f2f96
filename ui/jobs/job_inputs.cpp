#include "ui/jobs/job_inputs.hpp"

#include "engine/core/text.hpp"
#include "engine/io/file_formats.hpp"

namespace sparsescope::ui {

Columns readRightHandSides(const RightHandSide& rhs, Index rows, Warnings& warnings, const Monitor& monitor) {
    if (!rhs.file.isEmpty()) {
        return rhs.file == rhs.keptFile
                   ? rhs.kept
                   : read_columns(rhs.file.toStdString(), {}, rows, {}, warnings, monitor);
    }
    return rhs.own;
}

std::optional<Vector> usableRhs(const RightHandSide& rhs, Index rows, Warnings& notes,
                                const Monitor& monitor) {
    try {
        const Columns columns = readRightHandSides(rhs, rows, notes, monitor);
        if (columns.size() > 1) {
            notes.emplace_back("Only the first right-hand side was checked.");
        }
        if (!columns.empty() && columns.front().size() != rows) {
            refuse("It has {} values, for {} rows.", format_count(columns.front().size()),
                   format_count(rows));
        }
        return columns.empty() ? std::nullopt : std::optional(columns.front());
    } catch (const InputError& error) {
        notes.push_back(fmt::format("The right-hand side was not checked. {}", error.what()));
        return std::nullopt;
    }
}

} // namespace sparsescope::ui
