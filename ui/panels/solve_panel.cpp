#include "ui/panels/solve_panel.hpp"

#include "ui/panels/parameter_form.hpp"
#include "ui/panels/vector_choice.hpp"

#include <QPushButton>

namespace sparsescope::ui {

SolvePanel::SolvePanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, RunKind::Solve, tr("Solve"), parent),
      m_rhs(new VectorChoice(tr("A × ones"), tr("Open a right-hand side"))),
      m_guess(new VectorChoice(tr("Zero"), tr("Open a starting guess"))),
      m_export(addButton(tr("Export solution…"), "export")) {
    m_rhs->setObjectName("rhs");
    m_rhs->setToolTip(tr("The b of A x = b, or many as the columns of a file. With A × ones, the exact "
                         "solution is all ones."));
    m_guess->setObjectName("guess");
    m_guess->setToolTip(tr("The x from which the method starts."));
    connect(&document(), &Document::currentMatrixChanged, this, &SolvePanel::resetVectors);
    connect(m_export, &QPushButton::clicked, this, &SolvePanel::exportRequested);

    auto* form = new ParameterForm(withoutFileOrdering(parameters(m_request)));
    form->addRow(tr("Right-hand side"), m_rhs);
    form->addAdvancedRow(tr("Starting guess"), m_guess);
    setForm(form);
}

// A file that was chosen stays in the list, but is not used for another matrix unasked.
void SolvePanel::resetVectors() {
    const MatrixItem* item = document().source();
    if (item != nullptr && std::exchange(m_vectorOwner, item->id) != item->id) {
        m_rhs->setItemText(0, item->rhs ? tr("The file's own") : tr("A × ones"));
        m_rhs->setCurrentIndex(0);
        m_guess->setCurrentIndex(0);
    }
}

void SolvePanel::start() {
    // The form keeps a setting that does not apply, for when it does again.
    SolveRequest request = m_request;
    for (const Parameter& parameter : parameters(request)) {
        if (parameter.applies && !parameter.applies() && parameter.kind == Parameter::Kind::choice) {
            parameter.set(parameter.options.front().name);
        }
    }
    workbench().solve(request, m_rhs->path(), m_guess->path());
}

void SolvePanel::runShown(const Run* run) {
    m_export->setEnabled(run != nullptr && !run->solutions.empty());
}

} // namespace sparsescope::ui
