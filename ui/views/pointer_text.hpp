#pragma once

#include "engine/core/matrix.hpp"

#include <QPointF>
#include <QSizeF>
#include <QString>

// What the pointer is over, in words. Coordinates are the Viewport's. Outside the matrix the text is empty.
namespace sparsescope::ui {

/// Where cells are too small to aim at, this takes the nearest entry within a few pixels.
QString describeCell(const Matrix& matrix, QPointF point, QSizeF cellsPerPixel);

/// The longest row within that pixel.
QString describeRow(const Matrix& matrix, double y, double rowsPerPixel);

} // namespace sparsescope::ui
