#pragma once

#include "ui/document/document.hpp"

#include <QTreeWidget>

namespace sparsescope::ui {

/// The open matrices, each with what was made from it.
class MatrixTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit MatrixTree(Document& document, QWidget* parent = nullptr);

private:
    void rebuild();
    void showSelection();

    Document& m_document;
    QHash<Id, QTreeWidgetItem*> m_rows;
};

} // namespace sparsescope::ui
