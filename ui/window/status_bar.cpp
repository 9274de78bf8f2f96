#include "ui/window/status_bar.hpp"

#include "ui/document/qt_text.hpp"
#include "ui/jobs/workbench.hpp"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace sparsescope::ui {

StatusBar::StatusBar(Workbench& workbench, QWidget* parent)
    : QStatusBar(parent), m_stage(new QLabel), m_progress(new QProgressBar), m_device(new QLabel) {
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel");
    cancel->setText(tr("Cancel"));
    cancel->setToolTip(tr("Stop the work that is running (Esc)"));
    cancel->setShortcut(QKeySequence::Cancel);
    m_stage->setTextFormat(Qt::PlainText);
    m_progress->setFixedSize(140, 12);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName(tr("Progress"));
    m_device->setObjectName("deviceStatus");
    m_device->setContentsMargins(12, 0, 4, 0);
    setMinimumHeight(cancel->sizeHint().height() + 6);

    const auto showBusy = [this, cancel](bool busy) {
        for (QWidget* widget : std::initializer_list<QWidget*>{m_stage, m_progress, cancel}) {
            widget->setVisible(busy);
        }
    };
    for (QWidget* widget : std::initializer_list<QWidget*>{m_stage, m_progress, cancel, m_device}) {
        addPermanentWidget(widget);
    }
    showBusy(false);

    JobLane& lane = workbench.lane();
    connect(&lane, &JobLane::busyChanged, this, showBusy);
    connect(&lane, &JobLane::progressed, this, &StatusBar::showProgress);
    connect(cancel, &QToolButton::clicked, &lane, &JobLane::cancel);
    connect(&workbench, &Workbench::devicesFound, this, &StatusBar::showDevices);
    connect(&workbench, &Workbench::saved, this,
            [this](const QString& path) { showMessage(tr("Saved %1").arg(path)); });
    connect(&workbench, &Workbench::exported, this, [this](const QString& path, const QStringList& warnings) {
        showMessage((QStringList{tr("Exported %1").arg(path)} + warnings).join(QStringLiteral(". ")));
    });
}

void StatusBar::showProgress(const QString& stage, double fraction) {
    const bool known = fraction != Monitor::unknown;
    m_stage->setText(known ? tr("%1 %2%").arg(stage).arg(qRound(100 * fraction)) : stage);
    m_progress->setRange(0, known ? 1000 : 0);
    m_progress->setValue(known ? qRound(1000 * fraction) : 0);
}

void StatusBar::showDevices(const DeviceList& list) {
    const DeviceInfo& best = list.devices.back();
    m_device->setText(best.gpu ? toQt(best.name) : tr("CPU only. %1").arg(toQt(list.why_no_gpu)));
    m_device->setToolTip(
        tr("%1: %2, %3").arg(toQt(best.name), toQt(format_bytes(best.memory)), toQt(best.details)));
}

} // namespace sparsescope::ui
