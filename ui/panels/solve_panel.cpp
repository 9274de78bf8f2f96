#include "ui/panels/solve_panel.hpp"

#include "ui/panels/file_dialogs.hpp"
#include "ui/panels/parameter_form.hpp"
#include "ui/panels/ranks_choice.hpp"
#include "ui/panels/rhs_choice.hpp"
#include "ui/panels/vector_choice.hpp"

#include <QPushButton>

namespace sparsescope::ui {

SolvePanel::SolvePanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, kind_of(SolveRequest()), tr("Solve"), parent),
      m_ranks(new RanksChoice(workbench)),
      m_guess(new VectorChoice(tr("Zero"), tr("Open a starting guess"))),
      m_export(addButton(tr("Export solution…"), "export")) {
    m_guess->setObjectName("guess");
    m_guess->setToolTip(tr("The x from which the method starts."));
    connect(&document(), &Document::currentMatrixChanged, this, &SolvePanel::resetGuess);
    connect(m_export, &QPushButton::clicked, this, &SolvePanel::exportRequested);

    auto* form = new ParameterForm(withoutFileOrdering(parameters(m_request)));
    form->addRow(tr("Right-hand side"), new RhsChoice(document()));
    form->addRow(tr("Run on"), m_ranks);
    form->addAdvancedRow(tr("Starting guess"), m_guess);
    setForm(form);

    auto* cluster = new QPushButton(tr("Export for a cluster…"));
    cluster->setObjectName("exportForCluster");
    cluster->setToolTip(tr("Write the system, PETSc's options for these settings, and a batch script."));
    addAboveResult(cluster);
    connect(cluster, &QPushButton::clicked, this, &SolvePanel::exportForCluster);
    connect(form, &ParameterForm::changed, this,
            [this, cluster] { cluster->setVisible(m_request.execution.is_on_ranks()); });
    followRanks(m_request.execution);
}

// A file that was chosen stays in the list, but is not used for another matrix unasked.
void SolvePanel::resetGuess() {
    const MatrixItem* item = document().source();
    if (item != nullptr && std::exchange(m_guessOwner, item->id) != item->id) {
        m_guess->setPath({});
    }
}

SolveRequest SolvePanel::request() const {
    // The form keeps the value of a setting that does not apply, so the request must drop it.
    SolveRequest request = m_request;
    request.guess_source.path = m_guess->path().toStdString();
    for (const Parameter& parameter : parameters(request)) {
        if (parameter.applies && !parameter.applies() && parameter.kind == Parameter::Kind::choice) {
            parameter.set(parameter.options.front().name);
        }
    }
    if (!request.execution.is_on_ranks()) {
        request.petsc_options.clear();
    }
    return request;
}

void SolvePanel::start() {
    workbench().solve(request());
}

QString SolvePanel::obstacle() const {
    return m_ranks->obstacle();
}

void SolvePanel::exportForCluster() {
    if (document().currentMatrix() == nullptr) {
        return;
    }
    askForFolder(this, tr("Choose a folder for the cluster's job"),
                 [this, matrix = document().currentMatrix()->id](const QString& folder) {
                     // A job may have moved the selection while the dialog was open.
                     document().selectMatrix(document().matrix(matrix) != nullptr ? matrix : no_id);
                     workbench().exportForCluster(request(), folder);
                 });
}

void SolvePanel::runShown(const Run* run) {
    m_export->setEnabled(run != nullptr && !run->solutions().empty());
}

} // namespace sparsescope::ui
