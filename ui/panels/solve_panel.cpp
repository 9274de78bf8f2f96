#include "ui/panels/solve_panel.hpp"

#include "ui/panels/parameter_form.hpp"
#include "ui/panels/rhs_choice.hpp"

#include <QPushButton>

namespace sparsescope::ui {

SolvePanel::SolvePanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, RunKind::Solve, tr("Solve"), parent),

      m_guess(new VectorChoice(tr("Zero"), tr("Open a starting guess"))),
      m_export(addButton(tr("Export solution…"), "export")) {
    m_guess->setObjectName("guess");
    m_guess->setToolTip(tr("The x from which the method starts."));
    connect(&document(), &Document::currentMatrixChanged, this, &SolvePanel::resetGuess);
    connect(m_export, &QPushButton::clicked, this, &SolvePanel::exportRequested);

    auto* form = new ParameterForm(withoutFileOrdering(parameters(m_request)));
    form->addRow(tr("Right-hand side"), new RhsChoice(document()));
    form->addAdvancedRow(tr("Starting guess"), m_guess);
    setForm(form);
}

// A file that was chosen stays in the list, but is not used for another matrix unasked.
void SolvePanel::resetGuess() {
    const MatrixItem* item = document().source();
    if (item != nullptr && std::exchange(m_guessOwner, item->id) != item->id) {
        m_guess->setPath({});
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
    workbench().solve(request, m_guess->path());
}

void SolvePanel::runShown(const Run* run) {
    m_export->setEnabled(run != nullptr && !run->solutions.empty());
}

} // namespace sparsescope::ui
