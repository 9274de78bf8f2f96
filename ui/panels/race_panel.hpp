#pragma once

#include "engine/api/race.hpp"
#include "ui/panels/operation_panel.hpp"

namespace sparsescope::ui {

class RanksChoice;

class RacePanel : public OperationPanel {
    Q_OBJECT

public:
    explicit RacePanel(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void start() override;
    [[nodiscard]] QString obstacle() const override;

private:
    RaceRequest m_request;
    RanksChoice* m_ranks;
};

} // namespace sparsescope::ui
