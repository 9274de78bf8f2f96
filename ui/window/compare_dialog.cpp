#include "ui/window/compare_dialog.hpp"

#include "engine/api/comparison_parameters.hpp"
#include "ui/jobs/workbench.hpp"
#include "ui/panels/file_dialogs.hpp"
#include "ui/panels/parameter_form.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace sparsescope::ui {

CompareDialog::CompareDialog(Workbench& workbench, QWidget* parent)
    : QDialog(parent),
      m_workbench(workbench),
      m_before(new QComboBox),
      m_after(new QComboBox),
      m_form(new ParameterForm(parameters(m_settings))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Compare two matrices"));
    m_before->setObjectName("before");
    m_after->setObjectName("after");
    auto* matrices = new QFormLayout;
    matrices->addRow(tr("Before (last good)"), m_before);
    matrices->addRow(tr("After (first bad)"), m_after);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_compare = buttons->addButton(tr("Compare"), QDialogButtonBox::AcceptRole);
    m_compare->setObjectName("compareNow");
    QPushButton* open = buttons->addButton(tr("Open another…"), QDialogButtonBox::ResetRole);
    open->setObjectName("openAnother");
    auto* problem = new QLabel;
    problem->setTextFormat(Qt::PlainText);
    problem->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(matrices);
    layout->addSpacing(8);
    layout->addWidget(m_form);
    layout->addWidget(problem);
    layout->addWidget(buttons);
    setMinimumWidth(fontMetrics().averageCharWidth() * 64);

    connect(open, &QPushButton::clicked, this, [this] {
        askForFile(this, tr("Open a matrix"), [this](const QString& path) { m_workbench.open(path); });
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        m_workbench.compare(m_before->currentData().toInt(), m_after->currentData().toInt(), m_settings);
        accept();
    });
    connect(m_form, &ParameterForm::changed, this, [this, problem] {
        problem->setText(m_form->problem());
        enableCompare();
    });
    for (const QComboBox* box : {m_before, m_after}) {
        connect(box, &QComboBox::currentIndexChanged, this, &CompareDialog::enableCompare);
    }
    connect(&workbench, &Workbench::opened, this, &CompareDialog::listMatrices);
    listMatrices();
}

// The selected matrix and its parent or the last other one, in the order in which they were opened.
void CompareDialog::listMatrices() {
    const Document& document = m_workbench.document();
    const Id selected = document.plainMatrix()->id;
    Id other = selected;
    m_before->clear();
    m_after->clear();
    for (const MatrixItem& item : document.matrices()) {
        if (!item.storage) {
            m_before->addItem(document.fullName(item.id), item.id);
            m_after->addItem(document.fullName(item.id), item.id);
            other = item.id != selected && item.is_system() ? item.id : other;
        }
    }
    if (const MatrixItem& item = *document.matrix(selected);
        item.parent != no_id && item.is_system() && other < selected) {
        other = item.parent;
    }
    m_before->setCurrentIndex(m_before->findData(std::min(selected, other)));
    m_after->setCurrentIndex(m_after->findData(std::max(selected, other)));
}

void CompareDialog::enableCompare() {
    m_compare->setEnabled(m_form->problem().isEmpty() && m_before->currentIndex() != m_after->currentIndex());
}

} // namespace sparsescope::ui
