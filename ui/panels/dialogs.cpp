#include "ui/panels/dialogs.hpp"

#include "ui/jobs/workbench.hpp"
#include "ui/panels/parameter_form.hpp"

#include <QAbstractButton>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>
#include <QVBoxLayout>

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

QString settingsKeyFor(const Parameter& parameter) {
    return QStringLiteral("cluster/") + toQt(parameter.about.name);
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

void ask(QWidget* parent, const QString& title, const QString& text, const std::vector<Response>& responses) {
    auto* question = new QMessageBox(QMessageBox::Question, title, text, QMessageBox::NoButton, parent);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    for (const Response& response : responses) {
        QPushButton* button = question->addButton(response.button);
        if (response.action) {
            // Queued, so that the box has closed before another opens.
            QObject::connect(button, &QPushButton::clicked, parent, [parent, action = response.action] {
                QMetaObject::invokeMethod(parent, action, Qt::QueuedConnection);
            });
        }
    }
    question->setDefaultButton(responses.front().button);
    question->setEscapeButton(responses.back().button);
    question->open();
}

void askForCluster(Workbench& workbench, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QDialog::tr("MPI ranks"));
    const auto cluster = std::make_shared<Cluster>(workbench.cluster());
    auto* form = new ParameterForm(parameters(*cluster));
    Cluster usual = Cluster{.program_folder = programFolder()}.settled();
    for (const Parameter& parameter : parameters(usual)) {
        form->findChild<QLineEdit*>(toQt(parameter.about.name))->setPlaceholderText(toQt(parameter.get()));
    }
    auto* advice =
        new QLabel(QDialog::tr("For Slurm, the launcher is srun, with any arguments, and the work folder "
                               "one that the nodes share. These settings stay on this machine: a "
                               "workspace never holds them."));
    advice->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(form);
    layout->addWidget(advice, 1);
    layout->addWidget(buttons);
    form->setMinimumWidth(dialog->fontMetrics().averageCharWidth() * 75);
    layout->setSizeConstraint(QLayout::SetFixedSize);

    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &workbench, [&workbench, cluster] {
        for (const Parameter& parameter : parameters(*cluster)) {
            QSettings().setValue(settingsKeyFor(parameter), toQt(parameter.get()));
        }
        workbench.cluster() = *cluster;
        emit workbench.ranksChanged();
    });
    dialog->open();
}

Cluster withRemembered(Cluster cluster) {
    cluster.program_folder = programFolder();
    for (const Parameter& parameter : parameters(cluster)) {
        if (parameter.get().empty()) {
            parameter.set(QSettings().value(settingsKeyFor(parameter)).toString().toStdString());
        }
    }
    return cluster;
}

} // namespace sparsescope::ui
