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
    void resetGuess();

    SolveRequest m_request;

    VectorChoice* m_guess;
    QPushButton* m_export;
    Id m_guessOwner = noId; ///< The matrix that the guess was chosen for.
};

} // namespace sparsescope::ui
