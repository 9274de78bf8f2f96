#include "ui/panels/race_panel.hpp"

#include "ui/panels/parameter_form.hpp"
#include "ui/panels/ranks_choice.hpp"
#include "ui/panels/rhs_choice.hpp"

#include <QLabel>

namespace sparsescope::ui {

RacePanel::RacePanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, kind_of(RaceRequest()), tr("Race"), parent),
      m_ranks(new RanksChoice(workbench)) {
    auto* purpose = new QLabel(tr(
        "Tries the methods, preconditioners, scalings and orderings that suit this matrix, one at a time."));
    purpose->setWordWrap(true);
    addAboveForm(purpose);
    auto* form = new ParameterForm(parameters(m_request));
    form->addRow(tr("Right-hand side"), new RhsChoice(document()));
    form->addRow(tr("Run on"), m_ranks);
    connect(form, &ParameterForm::changed, this, [this] { m_ranks->setRanksJoin(m_request.with_petsc); });
    setForm(form);
    followRanks(m_request.execution);
}

QString RacePanel::obstacle() const {
    return m_ranks->obstacle();
}

void RacePanel::start() {
    workbench().race(m_request);
}

} // namespace sparsescope::ui
