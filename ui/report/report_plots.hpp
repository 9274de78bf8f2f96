#pragma once

// The window's own views, in print colours. Each is made anew when it is painted, on the UI thread.

#include "ui/report/contents.hpp"
#include "ui/views/picture_export.hpp"

namespace sparsescope::ui {

/// The text of a page is this many pixels wide.
inline constexpr int pageWidth = 720;

Drawing patternDrawing(const QString& title, const MatrixItem& item, const Naming& naming, QSize size);
Drawing histogramDrawing(const MatrixItem& item);
Drawing orderingsDrawing(const Chapter& chapter);
/// Its residual or its race, if it has one, beside its time by phase.
Drawing runDrawing(const Run& run);

} // namespace sparsescope::ui
