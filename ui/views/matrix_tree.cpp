#include "ui/views/matrix_tree.hpp"

namespace sparsescope::ui {

MatrixTree::MatrixTree(Document& document, QWidget* parent) : QTreeWidget(parent), m_document(document) {
    setAccessibleName(tr("Matrices"));
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setIndentation(14);
    setTextElideMode(Qt::ElideMiddle);
    connect(&document, &Document::matricesChanged, this, &MatrixTree::rebuild);
    connect(&document, &Document::currentMatrixChanged, this, &MatrixTree::showSelection);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
        if (row != nullptr) {
            m_document.selectMatrix(m_rows.key(row));
        }
    });
}

void MatrixTree::rebuild() {
    {
        const QSignalBlocker quiet(this);
        clear();
        m_rows = {{noId, invisibleRootItem()}};
        for (const MatrixItem& item : m_document.matrices()) {
            auto* row = new QTreeWidgetItem(m_rows.value(item.parent),
                                            {item.missing ? tr("%1 (missing)").arg(item.name) : item.name});
            row->setToolTip(0, item.origin);
            m_rows.insert(item.id, row);
        }
        expandAll();
    }
    showSelection();
}

void MatrixTree::showSelection() {
    if (const MatrixItem* item = m_document.currentMatrix()) {
        setCurrentItem(m_rows.value(item->id));
    }
}

} // namespace sparsescope::ui
