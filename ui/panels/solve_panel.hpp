#pragma once

#include "ui/panels/operation_panel.hpp"

class QComboBox;

namespace sparsescope::ui {

class SolvePanel : public OperationPanel {
    Q_OBJECT

public:
    explicit SolvePanel(Workbench& workbench, QWidget* parent = nullptr);

signals:
    void exportRequested();

protected:
    void start() override;
    void runShown(const Run* run) override;

private:
    void chooseRhsFile();
    void resetRhs();

    SolveRequest m_request;
    /// The default first, "From a file…" last, and a chosen file between them with its path as data.
    QComboBox* m_rhs;
    QPushButton* m_export;
    Id m_rhsOwner = noId; ///< The matrix that the right-hand side was chosen for.
};

} // namespace sparsescope::ui
