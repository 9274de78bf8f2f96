#pragma once

#include "ui/jobs/workbench.hpp"

#include <QTabWidget>

class QPushButton;
class QTreeWidget;

namespace sparsescope::ui {

class FindingsPanel;
class RowPanel;
class SummaryView;

/// The sidebar's tabs on the selected matrix: its facts, its findings or its changes, and the row at the
/// cursor.
class Inspector : public QTabWidget {
    Q_OBJECT

public:
    explicit Inspector(Workbench& workbench, QWidget* parent = nullptr);

    [[nodiscard]] FindingsPanel* findings() const { return m_findings; }
    void showRow();

private:
    QWidget* makeFactsPage(Workbench& workbench);
    QWidget* makeChangesPage();
    void refresh();
    void showFacts(const MatrixItem& item);
    void showChanges(const MatrixItem& item);
    void announceFindings(const MatrixItem& item);

    Document& m_document;
    SummaryView* m_facts;
    QPushButton* m_spectrum;
    FindingsPanel* m_findings;
    SummaryView* m_changeCounts;
    QTreeWidget* m_changes;
    QWidget* m_changesPage;
    RowPanel* m_row;
    Id m_announced = no_id; ///< The last matrix for which a tab was brought to the front.
};

} // namespace sparsescope::ui
