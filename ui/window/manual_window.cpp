#include "ui/window/manual_window.hpp"

#include "engine/core/locations.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/document/resources.hpp"

#include <QFileInfo>
#include <QShortcut>

namespace sparsescope::ui {

ManualWindow::ManualWindow(QWidget* parent) : QTextBrowser(parent) {
    const QString first =
        toQt((shared_data_folder(programFolder()).parent_path() / "doc/sparsescope/docs/window.md").string());
    setWindowFlag(Qt::Window);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Manual. Alt+Left goes back"));
    setAccessibleName(tr("Manual"));
    setOpenExternalLinks(true);
    document()->setDocumentMargin(18);
    resize(900, 680);
    connect(new QShortcut(QKeySequence::Cancel, this), &QShortcut::activated, this, &QWidget::close);
    QFileInfo::exists(first) ? setSource(QUrl::fromLocalFile(first))
                             : setPlainText(tr("The manual is not installed: there is no %1.").arg(first));
}

} // namespace sparsescope::ui
