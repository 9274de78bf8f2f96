#include "ui/panels/file_dialogs.hpp"

#include "engine/io/file_formats.hpp"
#include "ui/document/qt_text.hpp"

#include "ui/panels/questions.hpp"
#include <QAbstractButton>
#include <QFileDialog>
#include <QRegularExpression>
#include <QSettings>

namespace sparsescope::ui {
namespace {

constexpr const char* folderKey = "files/folder";

QFileDialog* makeDialog(QWidget* parent, const QString& title,
                        const std::function<void(const QStringList&)>& chosen) {
    auto* dialog = new QFileDialog(parent, title, QSettings().value(folderKey).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [chosen](const QStringList& paths) {
        if (!paths.isEmpty()) {
            QSettings().setValue(folderKey, QFileInfo(paths.front()).absolutePath());
            chosen(paths);
        }
    });
    return dialog;
}

std::function<void(const QStringList&)> forFirst(const std::function<void(const QString&)>& chosen) {
    return [chosen](const QStringList& paths) { chosen(paths.front()); };
}

void askToOpen(QFileDialog* dialog, QFileDialog::FileMode mode) {
    dialog->setFileMode(mode);
    // Formats are recognised by content, so no name is hidden at first.
    dialog->setNameFilters(QStringList{QFileDialog::tr("All files (*)"), workspaceFilter()} +
                           matrixFilters());
    dialog->open();
}

QString firstExtension(const QString& filter) {
    return filter.section(QStringLiteral("*."), 1, 1).remove(u')').trimmed();
}

} // namespace

void askForFile(QWidget* parent, const QString& title, const std::function<void(const QString&)>& chosen) {
    askToOpen(makeDialog(parent, title, forFirst(chosen)), QFileDialog::ExistingFile);
}

void askForFiles(QWidget* parent, const QString& title,
                 const std::function<void(const QStringList&)>& chosen) {
    askToOpen(makeDialog(parent, title, chosen), QFileDialog::ExistingFiles);
}

void askForFolder(QWidget* parent, const QString& title, const std::function<void(const QString&)>& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, forFirst(chosen));
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedName,
                    const QStringList& filters, const std::function<void(const QString&)>& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, forFirst(chosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(firstExtension(filters.front()));
    dialog->selectFile(suggestedName + u'.' + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& filter) { dialog->setDefaultSuffix(firstExtension(filter)); });
    dialog->open();
}

void askBeforeReplacing(QWidget* parent, const QStringList& paths, const std::function<void()>& proceed) {
    const auto taken =
        std::ranges::find_if(paths, [](const QString& path) { return QFileInfo::exists(path); });
    if (taken == paths.end()) {
        proceed();
        return;
    }
    ask(parent, QFileDialog::tr("Replace the files?"),
        QFileDialog::tr("%1 exists already. Replace it, and the files that go with it?").arg(*taken),
        {{QMessageBox::Yes, proceed}, {QMessageBox::No}});
}

QString workspaceFilter() {
    return QFileDialog::tr("SparseScope workspace (*.sparsescope)");
}

QString fileNameFor(QString title) {
    static const QRegularExpression extensions(QStringLiteral(R"((\.[A-Za-z]\w*)+(?= ›|$))"));
    static const QRegularExpression awkward(QStringLiteral(R"([^\w-]+)"),
                                            QRegularExpression::UseUnicodePropertiesOption);
    return title.remove(extensions).replace(u'×', u'x').split(awkward, Qt::SkipEmptyParts).join(u'_');
}

QStringList matrixFilters() {
    QStringList filters;
    for (const FileFormat& format : file_formats()) {
        QStringList patterns;
        for (const std::string_view extension : format.extensions) {
            patterns << QStringLiteral("*.") + toQt(extension);
        }
        if (format.write != nullptr) {
            filters << QStringLiteral("%1 (%2)").arg(toQt(format.title), patterns.join(u' '));
        }
    }
    return filters;
}

} // namespace sparsescope::ui
