#include "app/command.hpp"
#include "ui/window/application.hpp"
#include "ui/window/main_window.hpp"

namespace sparsescope::app {

ExitStatus run_window(const std::vector<std::string>& sources, const Session& session) {
    if (!ui::hasDisplay()) {
        throw DeviceError(
            "There is no display for the window. The subcommands need none: see sparsescope --help.");
    }
    const ui::Application application;
    ui::MainWindow window(session.execution, session.cluster);
    window.show();
    window.start(ui::toQt(sources), session.reading);
    QApplication::exec();
    return ExitStatus::done;
}

} // namespace sparsescope::app
