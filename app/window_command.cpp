#include "app/command.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/views/pattern_view.hpp"
#include "ui/views/picture_export.hpp"
#include "ui/window/application.hpp"
#include "ui/window/main_window.hpp"

#include <QLoggingCategory>
#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

class SpyCommand final : public Command {
public:
    Syntax syntax() override {
        return {"spy",
                "Draw the sparsity plot and the entries per row. It needs no display.",
                {"bcsstk13.mtx -o pattern.png", "gen:rmat:20 -o pattern.pdf --size 1200"},
                {matrix_argument(source_),
                 {"-o,--output", "The picture to write: .png, .svg or .pdf.", target_, true}},
                {whole_parameter(
                    {"size", "Size", "The picture's height in points. A PNG has two pixels for each."},
                    height_, 300, 4000)}};
    }

    ExitStatus run(Session& session) override {
        ui::checkPictureName(ui::toQt(target_));
        check_writable(target_);
        const LoadedMatrix loaded = session.load(source_);

        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME"); // A desktop's theme may need the display.
        QLoggingCategory::setFilterRules(
            QStringLiteral("default.warning=false")); // About the missing desktop.
        const ui::Application application;
        ui::PatternView view;
        view.setMatrix(ui::toQt(loaded.name), loaded.matrix);
        const double bin_seconds = view.prepareOffscreen({height_ * 5 / 4, height_});
        const Stopwatch watch;
        write_bytes(target_, ui::renderPicture(view, ui::toQt(target_)).toStdString());

        const Json drawn{{"output", target_}, {"timings", {{"bin", bin_seconds}, {"draw", watch.seconds()}}}};
        session.console.result(merged(to_json(loaded), drawn), fmt::format("Wrote {}.\n", target_));
        return ExitStatus::done;
    }

private:
    std::string source_;
    std::string target_;
    int height_ = 720;
};

} // namespace

std::unique_ptr<Command> make_spy_command() {
    return std::make_unique<SpyCommand>();
}

ExitStatus run_window(const std::vector<std::string>& sources, const Session& session) {
    if (!ui::hasDisplay()) {
        throw DeviceError(
            "There is no display for the window. The subcommands need none: see sparsescope --help.");
    }
    const ui::Application application;
    ui::MainWindow window(session.execution);
    window.show();
    window.start(ui::toQt(sources), session.reading);
    QApplication::exec();
    return ExitStatus::done;
}

} // namespace sparsescope::app
