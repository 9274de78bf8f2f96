#pragma once

#include "ui/panels/operation_panel.hpp"

namespace sparsescope::ui {

class VectorChoice;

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
    void resetVectors();

    SolveRequest m_request;
    VectorChoice* m_rhs;
    VectorChoice* m_guess;
    QPushButton* m_export;
    Id m_vectorOwner = noId; ///< The matrix that the vectors were chosen for.
};

} // namespace sparsescope::ui
