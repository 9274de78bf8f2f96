#pragma once

#include "ui/panels/operation_panel.hpp"

namespace sparsescope::ui {

class RanksChoice;
class VectorChoice;

class SolvePanel : public OperationPanel {
    Q_OBJECT

public:
    explicit SolvePanel(Workbench& workbench, QWidget* parent = nullptr);

    /// Asks for a folder, and writes the solve that the form describes.
    void exportForCluster();

signals:
    void exportRequested();

protected:
    void start() override;
    [[nodiscard]] QString obstacle() const override;
    void runShown(const Run* run) override;

private:
    void resetGuess();
    [[nodiscard]] SolveRequest request() const;

    SolveRequest m_request;
    RanksChoice* m_ranks;
    VectorChoice* m_guess;
    QPushButton* m_export;
    Id m_guessOwner = no_id; ///< The matrix that the guess was chosen for.
};

} // namespace sparsescope::ui
