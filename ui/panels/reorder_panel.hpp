#pragma once

#include "ui/panels/operation_panel.hpp"

namespace sparsescope::ui {

class VectorChoice;

/// Compares the orderings of the selected matrix, and makes a reordered or scaled one.
class ReorderPanel : public OperationPanel {
    Q_OBJECT

public:
    explicit ReorderPanel(Workbench& workbench, QWidget* parent = nullptr);

    void choose(Ordering ordering);

signals:
    void exportRequested();

protected:
    void start() override;
    [[nodiscard]] QString obstacle() const override;
    void runShown(const Run* run) override;
    void showEvent(QShowEvent* event) override;

private:
    void compare();
    void followMatrix();

    Preprocessing m_preprocessing;
    VectorChoice* m_permutation;
    QPushButton* m_compare;
    QPushButton* m_export;
    Id m_source = no_id;
    bool m_compared = false;
};

} // namespace sparsescope::ui
