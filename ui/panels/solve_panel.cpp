#include "ui/panels/solve_panel.hpp"

#include "ui/panels/file_dialogs.hpp"
#include "ui/panels/parameter_form.hpp"

#include <QComboBox>
#include <QFileInfo>
#include <QPushButton>

namespace sparsescope::ui {

SolvePanel::SolvePanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, RunKind::Solve, tr("Solve"), parent),
      m_rhs(new QComboBox),
      m_export(addButton(tr("Export solution…"), "export")) {
    m_rhs->setObjectName("rhs");
    m_rhs->setToolTip(tr("The b of A x = b. With A × ones, the exact solution is all ones."));
    m_rhs->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_rhs->addItems({tr("A × ones"), tr("From a file…")});
    connect(m_rhs, &QComboBox::activated, this, [this](int index) {
        if (index == m_rhs->count() - 1) {
            chooseRhsFile();
        }
    });
    connect(&document(), &Document::currentMatrixChanged, this, &SolvePanel::resetRhs);
    connect(m_export, &QPushButton::clicked, this, &SolvePanel::exportRequested);

    auto* form = new ParameterForm(parameters(m_request));
    form->addRow(tr("Right-hand side"), m_rhs);
    setForm(form);
}

void SolvePanel::chooseRhsFile() {
    m_rhs->setCurrentIndex(m_rhs->count() - 2);
    askForFiles(this, tr("Open a right-hand side"), Selection::One, [this](const QString& path) {
        if (m_rhs->count() > 2) {
            m_rhs->removeItem(1);
        }
        m_rhs->insertItem(1, QFileInfo(path).fileName(), path);
        m_rhs->setCurrentIndex(1);
    });
}

// A file that was chosen stays in the list, but is not used for another matrix unasked.
void SolvePanel::resetRhs() {
    const MatrixItem* item = document().currentMatrix();
    if (item != nullptr &&
        std::exchange(m_rhsOwner, document().original(item->id)) != document().original(item->id)) {
        m_rhs->setItemText(0, item->rhs ? tr("The file's own") : tr("A × ones"));
        m_rhs->setCurrentIndex(0);
    }
}

void SolvePanel::start() {
    workbench().solve(m_request, m_rhs->currentData().toString());
}

void SolvePanel::runShown(const Run* run) {
    m_export->setEnabled(run != nullptr && run->solution);
}

} // namespace sparsescope::ui
