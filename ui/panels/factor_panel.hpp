#pragma once

#include "ui/panels/operation_panel.hpp"

namespace sparsescope::ui {

class FactorPanel : public OperationPanel {
    Q_OBJECT

public:
    explicit FactorPanel(Workbench& workbench, QWidget* parent = nullptr);

signals:
    void exportRequested();

protected:
    void start() override;
    void runShown(const Run* run) override;

private:
    FactorRequest m_request;
    QPushButton* m_show;
    QPushButton* m_export;
    Id m_factor = no_id;
};

} // namespace sparsescope::ui
