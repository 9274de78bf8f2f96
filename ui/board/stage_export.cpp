#include "ui/board/figure_painter.hpp"

#include "ui/jobs/workbench.hpp"
#include "ui/panels/dialogs.hpp"

#include <QDir>
#include <QFileInfo>

namespace sparsescope::ui {
namespace {

QStringList numberedPaths(const QString& path, std::size_t count) {
    const QFileInfo file(path);
    const auto digits = static_cast<int>(std::max<qsizetype>(2, QString::number(count).size()));
    QStringList paths;
    for (std::size_t number = 1; number <= count; ++number) {
        paths << file.dir().filePath(file.completeBaseName() + u'_' +
                                     QString::number(number).rightJustified(digits, u'0') + u'.' +
                                     file.suffix());
    }
    return paths;
}

} // namespace

void exportDrawing(Workbench& workbench, QWidget* parent, const QString& name, const Drawing& drawing) {
    askWhereToSave(parent, QObject::tr("Export the picture"), fileNameFor(name), pictureFilters(),
                   [&workbench, drawing](const QString& path) {
                       try {
                           workbench.exportBytes(renderPicture(drawing, path), path);
                       } catch (const Error& error) {
                           emit workbench.lane().failed(QObject::tr("Exporting the picture"),
                                                        toQt(error.what()));
                       }
                   });
}

void exportFrames(Workbench& workbench, QWidget* parent, const QString& name,
                  const std::vector<Drawing>& frames) {
    const auto chosen = [&workbench, parent, frames](const QString& path) {
        const QStringList paths = numberedPaths(path, frames.size());
        const auto write = [paths, frames](const std::string& /*first*/, const Monitor& monitor) {
            for (qsizetype k = 0; k < paths.size(); ++k) {
                monitor.report("Drawing the frames",
                               static_cast<double>(k) / static_cast<double>(paths.size()));
                write_bytes(paths[k].toStdString(), renderPicture(frames[k], paths[k]).toStdString());
            }
        };
        askBeforeReplacing(parent, paths, [&workbench, paths, write] {
            workbench.submitExport(
                QObject::tr("%1 to %2").arg(paths.front(), QFileInfo(paths.back()).fileName()), write);
        });
    };
    askWhereToSave(parent, QObject::tr("Export the frames, which get numbers after this name"),
                   fileNameFor(name), pictureFilters(), chosen);
}

void exportLatex(Workbench& workbench, QWidget* parent, const QString& name, const std::string& text) {
    askWhereToSave(parent, QObject::tr("Export the arrays"), fileNameFor(name),
                   {QObject::tr("LaTeX (*.tex)")}, [&workbench, text](const QString& path) {
                       workbench.exportBytes(QByteArray::fromStdString(text), path);
                   });
}

} // namespace sparsescope::ui
