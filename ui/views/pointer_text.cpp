#include "ui/views/pointer_text.hpp"

#include "engine/analysis/facts.hpp"
#include "engine/core/text.hpp"
#include "ui/document/qt_text.hpp"

#include <ranges>

namespace sparsescope::ui {
namespace {

constexpr double aimingPixels = 3;

/// The rows around `row`, but never so many that the pointer would lag.
auto rowsAround(Index row, double reach, Index rows) {
    const auto steps = static_cast<Index>(std::min(reach, 20000.0));
    return std::views::iota(row - std::min(steps, row), row + std::min(steps + 1, rows - row));
}

Position nearestEntry(const Pattern& pattern, Position aim, QSizeF cellsPerPixel) {
    Position nearest = aim;
    double least = aimingPixels;
    for (const Index i : rowsAround(aim.row, aimingPixels * cellsPerPixel.height(), pattern.rows)) {
        const Index after = pattern.lower_bound(i, aim.column);
        for (Index k = std::max(after - 1, pattern.row_start[i]); k <= after && k < pattern.row_start[i + 1];
             ++k) {
            const double distance = std::hypot((i - aim.row) / cellsPerPixel.height(),
                                               (pattern.columns[k] - aim.column) / cellsPerPixel.width());
            if (distance < least) {
                least = distance;
                nearest = {i, pattern.columns[k]};
            }
        }
    }
    return nearest;
}

} // namespace

QString describeCell(const Matrix& matrix, QPointF point, QSizeF cellsPerPixel) {
    if (point.x() < 0 || point.y() < 0 || point.x() >= matrix.cols() || point.y() >= matrix.rows()) {
        return {};
    }
    const auto [row, column] = nearestEntry(
        matrix.pattern(), {static_cast<Index>(point.y()), static_cast<Index>(point.x())}, cellsPerPixel);
    const Index at = matrix.pattern().find(row, column);
    return toQt(format_position(row, column) +
                (at == Pattern::absent ? ": no entry" : " = " + format_value(matrix.values()[at])));
}

QString describeRow(const Matrix& matrix, double y, double rowsPerPixel) {
    if (y < 0 || y >= matrix.rows()) {
        return {};
    }
    const Pattern& pattern = matrix.pattern();
    const Index row = std::ranges::max(rowsAround(static_cast<Index>(y), 1.5 * rowsPerPixel, pattern.rows),
                                       {}, [&](Index i) { return pattern.row_length(i); });
    return toQt(
        fmt::format("row {} has {}", row + 1, format_count(pattern.row_length(row), "entry", "entries")));
}

} // namespace sparsescope::ui
