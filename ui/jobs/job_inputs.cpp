#include "ui/jobs/job_inputs.hpp"

#include "engine/io/file_formats.hpp"

namespace sparsescope::ui {

Columns readRightHandSides(const RightHandSide& rhs, Index rows, Warnings& warnings, const Monitor& monitor) {
    if (!rhs.file.isEmpty()) {
        return read_columns(rhs.file.toStdString(), {}, rows, {}, warnings, monitor);
    }
    return rhs.own;
}

} // namespace sparsescope::ui
