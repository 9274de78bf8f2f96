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

// Each asks where to save, and suggests a file that is called after `name`.

class Workbench;

void exportDrawing(Workbench& workbench, QWidget* parent, const QString& name, const Drawing& drawing);
/// The choice of steps.png gives steps_01.png and so on.
void exportFrames(Workbench& workbench, QWidget* parent, const QString& name,
                  const std::vector<Drawing>& frames);
void exportLatex(Workbench& workbench, QWidget* parent, const QString& name, const std::string& text);

} // namespace sparsescope::ui
