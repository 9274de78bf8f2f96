#include "ui/panels/factor_panel.hpp"

#include "ui/panels/parameter_form.hpp"

#include <QPushButton>

namespace sparsescope::ui {

FactorPanel::FactorPanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, kind_of(FactorRequest()), tr("Factor"), parent),
      m_show(addButton(tr("Show factor"), "show")),
      m_export(addButton(tr("Export…"), "export")) {
    m_show->setToolTip(tr("Open the factor as a matrix of its own, with its fill-in in orange."));
    m_export->setToolTip(tr("Write the factors, the permutations and the scalings into a folder."));
    connect(m_show, &QPushButton::clicked, this, [this] { document().selectMatrix(m_factor); });
    connect(m_export, &QPushButton::clicked, this, &FactorPanel::exportRequested);
    setForm(new ParameterForm(withoutFileOrdering(parameters(m_request))));
}

void FactorPanel::start() {
    workbench().factor(m_request);
}

void FactorPanel::runShown(const Run* run) {
    m_factor = run != nullptr ? run->product : no_id;
    m_show->setEnabled(document().matrix(m_factor) != nullptr);
    m_export->setEnabled(run != nullptr && run->ended && !run->result_as<FactorResult>()->parts.empty());
}

} // namespace sparsescope::ui
