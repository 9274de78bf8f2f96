#pragma once

#include "engine/diagnosis/race.hpp"
#include "ui/panels/operation_panel.hpp"

namespace sparsescope::ui {

class RacePanel : public OperationPanel {
    Q_OBJECT

public:
    explicit RacePanel(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void start() override;

private:
    RaceRequest m_request;
};

} // namespace sparsescope::ui
