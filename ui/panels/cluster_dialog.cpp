#include "ui/panels/cluster_dialog.hpp"

#include "ui/document/resources.hpp"
#include "ui/jobs/workbench.hpp"
#include "ui/panels/parameter_form.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QVBoxLayout>

namespace sparsescope::ui {
namespace {

QString settingsKeyFor(const Parameter& parameter) {
    return QStringLiteral("cluster/") + toQt(parameter.about.name);
}

} // namespace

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
