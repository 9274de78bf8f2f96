#pragma once

#include "ui/panels/operation_panel.hpp"

#include <QTimer>

class QTreeWidget;

namespace sparsescope::ui {

/// Every storage format with its forecast for the selected matrix. One of them can be converted to.
class ConvertPanel : public OperationPanel {
    Q_OBJECT

public:
    explicit ConvertPanel(Workbench& workbench, QWidget* parent = nullptr);

    /// Forecasts again, as after a change of device or precision.
    void forecastSoon();

protected:
    void start() override;
    [[nodiscard]] QString obstacle() const override;

private:
    void setUpTable();
    void followMatrix();
    void showSurvey(Id matrix, const SurveyResult& result);

    SurveyRequest m_request;
    QTreeWidget* m_formats;
    QTimer m_settled; ///< Waits until typing pauses.
    Id m_matrix = noId;
    std::optional<SurveyResult> m_survey;
    bool m_userChose = false;
};

} // namespace sparsescope::ui
