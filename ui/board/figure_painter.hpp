#pragma once

#include "engine/teaching/walkthrough.hpp"
#include "ui/board/figure_layout.hpp"
#include "ui/theme/theme.hpp"
#include "ui/views/picture_export.hpp"

namespace sparsescope::ui {

void paintFigure(QPainter& painter, const Figure& figure, const FigureLayout& layout, const Theme& theme);

/// Each frame with its sentence below it, all of one size. Any thread may paint them.
std::vector<Drawing> drawFrames(const std::vector<Frame>& frames, QSize room, const QFont& font,
                                const Theme& theme);

} // namespace sparsescope::ui
