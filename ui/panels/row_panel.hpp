#pragma once

#include "ui/jobs/workbench.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;
class QTableView;

namespace sparsescope::ui {

class RowModel;

/// The row that the cursor is in: its entries, its dense form, and the rows that are most like it.
class RowPanel : public QWidget {
    Q_OBJECT

public:
    explicit RowPanel(Workbench& workbench, QWidget* parent = nullptr);

private:
    void refresh();
    /// Of the row at the cursor, if it has been expanded.
    [[nodiscard]] const RowResult* expansion() const;
    [[nodiscard]] QString describe(const RowResult& result, const Naming& naming) const;

    Document& m_document;
    RowModel* m_model;
    QLabel* m_heading;
    QTableView* m_table;
    QPushButton* m_expand;
    QCheckBox* m_dense;
    QLabel* m_similar;
};

} // namespace sparsescope::ui
