#pragma once

#include <QApplication>

namespace sparsescope::ui {

/// The application object, with SparseScope's name, icon and resources.
class Application : public QApplication {
public:
    /// It takes no arguments: they are all the command line's.
    Application();
};

/// Whether Qt has anywhere to show a window. Without that, creating an Application aborts.
bool hasDisplay();

} // namespace sparsescope::ui
