#include "ui/panels/race_panel.hpp"

#include "ui/panels/parameter_form.hpp"
#include "ui/panels/rhs_choice.hpp"

#include <QLabel>

namespace sparsescope::ui {

RacePanel::RacePanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, RunKind::Race, tr("Race"), parent) {
    auto* purpose = new QLabel(tr(
        "Tries the methods, preconditioners, scalings and orderings that suit this matrix, one at a time."));
    purpose->setWordWrap(true);
    addAboveForm(purpose);
    auto* form = new ParameterForm(parameters(m_request));
    form->addRow(tr("Right-hand side"), new RhsChoice(document()));
    setForm(form);
}

void RacePanel::start() {
    workbench().race(m_request);
}

} // namespace sparsescope::ui
