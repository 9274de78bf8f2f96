#pragma once

#include <QApplication>

namespace sparsescope::ui {

/// The application object, with SparseScope's name, icon and resources.
class Application : public QApplication {
public:
    enum Output { OnScreen, WithoutDisplay };

    /// It takes none of the program's arguments: they are all the command line's.
    explicit Application(Output output = OnScreen);
};

/// Whether Qt has anywhere to show a window. Without that, creating an Application aborts.
bool hasDisplay();

} // namespace sparsescope::ui
