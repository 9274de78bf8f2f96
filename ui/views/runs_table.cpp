#include "ui/views/runs_table.hpp"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace sparsescope::ui {
namespace {

/// Without it, a figure aligned right runs into the text of the next column.
class RoomyDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
        return u' ' + value.toString() + u' ';
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 5);
    }
};

} // namespace

RunsTable::RunsTable(Document& document, QWidget* parent)
    : QTreeView(parent), m_document(document), m_model(new RunsModel(document, this)) {
    setAccessibleName(tr("Runs"));
    setModel(m_model);
    setItemDelegate(new RoomyDelegate(this));
    setFrameShape(NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideMiddle);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(RunsModel::MatrixName, QHeaderView::Stretch);
    connect(&document, &Document::currentRunChanged, this, &RunsTable::showSelection);
    connect(&document, &Document::runsChanged, this, &RunsTable::showSelection);
}

void RunsTable::showSelection() {
    const Run* run = m_document.currentRun();
    setCurrentIndex(m_model->indexOf(run != nullptr ? run->id : no_id));
}

void RunsTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTreeView::currentChanged(current, previous);
    if (!current.isValid()) {
        return;
    }
    if (const Run& run = m_document.runs()[current.row()]; &run != m_document.currentRun()) {
        m_document.selectRun(run.id);
        m_document.selectMatrix(run.matrix);
    }
}

} // namespace sparsescope::ui
