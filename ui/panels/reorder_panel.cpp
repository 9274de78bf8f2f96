#include "ui/panels/reorder_panel.hpp"

#include "ui/document/qt_text.hpp"
#include "ui/panels/parameter_form.hpp"
#include "ui/panels/vector_choice.hpp"
#include "ui/views/ordering_gallery.hpp"

#include <QPushButton>

namespace sparsescope::ui {

ReorderPanel::ReorderPanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, kind_of(ReorderRequest()), tr("Reorder"), parent),
      m_permutation(new VectorChoice(tr("None"), tr("Open a permutation"))),
      m_compare(addButton(tr("Compare"), "compare")),
      m_export(addButton(tr("Export order…"), "export")) {
    m_permutation->setObjectName("permutation");
    m_permutation->setToolTip(
        tr("An ordering of your own: indices from 0 or from 1, or a permutation matrix."));
    m_compare->setToolTip(tr("Show every ordering side by side, with its forecast. Nothing is factored."));
    m_export->setToolTip(tr("Write the old number of each row, counted from 1."));
    connect(m_compare, &QPushButton::clicked, this, &ReorderPanel::compare);
    connect(m_export, &QPushButton::clicked, this, &ReorderPanel::exportRequested);
    connect(&document(), &Document::currentMatrixChanged, this, &ReorderPanel::followMatrix);
    connect(m_permutation, &QComboBox::currentIndexChanged, this, [this] {
        if (!m_permutation->path().isEmpty()) {
            choose(Ordering::file);
        }
        refresh();
    });

    Parameter ordering = ordering_parameter(m_preprocessing, false);
    ordering.options.front().title = "Least fill";
    ordering.options.front().help = "Whichever of the others gives the smallest factor.";
    auto* form = new ParameterForm({ordering, scaling_parameter(m_preprocessing, false)});
    form->addRow(tr("Your own order"), m_permutation);
    setForm(form);
}

void ReorderPanel::choose(Ordering ordering) {
    auto* box = findChild<QComboBox*>("ordering");
    box->setCurrentIndex(box->findData(toQt(row_for(orderings(), ordering).name)));
}

// A small matrix is compared unasked.
void ReorderPanel::followMatrix() {
    constexpr Index quick = 300'000;
    const MatrixItem* item = document().source();
    if (const Id id = item != nullptr ? item->id : no_id; std::exchange(m_source, id) != id) {
        m_compared = false;
        m_permutation->setPath({});
    }
    if (item != nullptr && !m_compared && isVisible() &&
        std::max(item->facts.nnz, item->facts.rows) <= quick) {
        compare();
    }
}

void ReorderPanel::showEvent(QShowEvent* event) {
    OperationPanel::showEvent(event);
    followMatrix();
}

void ReorderPanel::compare() {
    m_compared = true;
    workbench().compareOrderings(m_permutation->path(), OrderingGallery::thumbnailBins);
}

void ReorderPanel::start() {
    workbench().reorder(m_preprocessing, m_permutation->path());
}

QString ReorderPanel::obstacle() const {
    return m_preprocessing.ordering == Ordering::file && m_permutation->path().isEmpty()
               ? tr("Choose the file with your own order.")
               : QString();
}

void ReorderPanel::runShown(const Run* run) {
    m_compare->setEnabled(document().currentMatrix() != nullptr);
    m_export->setEnabled(run != nullptr && run->ended);
}

} // namespace sparsescope::ui
