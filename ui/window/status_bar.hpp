#pragma once

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace sparsescope {
struct DeviceList;
}

namespace sparsescope::ui {

class Workbench;

/// What is under the pointer, the running job with its progress and Cancel, and the device.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Workbench& workbench, QWidget* parent = nullptr);

private:
    void showProgress(const QString& stage, double fraction);
    void showDevices(const DeviceList& list);

    QLabel* m_stage;
    QProgressBar* m_progress;
    QLabel* m_device;
};

} // namespace sparsescope::ui
