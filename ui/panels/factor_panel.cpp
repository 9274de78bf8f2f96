#include "ui/panels/factor_panel.hpp"

#include "ui/panels/parameter_form.hpp"

#include <QPushButton>

namespace sparsescope::ui {

FactorPanel::FactorPanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, RunKind::Factor, tr("Factor"), parent),
      m_show(addButton(tr("Show factor"), "show")) {
    m_show->setToolTip(tr("Open the factor as a matrix of its own."));
    connect(m_show, &QPushButton::clicked, this, [this] { document().selectMatrix(m_factor); });
    setForm(new ParameterForm(parameters(m_request)));
}

void FactorPanel::start() {
    workbench().factor(m_request);
}

void FactorPanel::runShown(const Run* run) {
    m_factor = run != nullptr ? run->product : noId;
    m_show->setEnabled(document().matrix(m_factor) != nullptr);
}

} // namespace sparsescope::ui
