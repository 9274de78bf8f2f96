#pragma once

#include "ui/views/picture_export.hpp"

#include <string>
#include <vector>

// Each asks where to save, and suggests a file that is called after `name`.
namespace sparsescope::ui {

class Workbench;

void exportDrawing(Workbench& workbench, QWidget* parent, const QString& name, const Drawing& drawing);
/// The choice of steps.png gives steps_01.png and so on.
void exportFrames(Workbench& workbench, QWidget* parent, const QString& name,
                  const std::vector<Drawing>& frames);
void exportLatex(Workbench& workbench, QWidget* parent, const QString& name, const std::string& text);

} // namespace sparsescope::ui
