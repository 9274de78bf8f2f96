#include "ui/board/player.hpp"

#include "ui/board/board.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

namespace sparsescope::ui {

Player::Player(QWidget* parent)
    : QWidget(parent),
      m_back(makeButton(tr("Back"), "back", tr("One step back (Left)"))),
      m_play(makeButton(tr("Play"), "play", tr("Play or pause (Space)"))),
      m_forward(makeButton(tr("Forward"), "forward", tr("One step on (Right)"))),
      m_slider(new QSlider(Qt::Horizontal)),
      m_count(new QLabel) {
    m_slider->setAccessibleName(tr("Step"));
    m_slider->setFocusPolicy(Qt::TabFocus);
    m_slider->setPageStep(1);
    m_count->setObjectName("stepCount");
    m_beat.setInterval(1500);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 5, 10, 5);
    for (QPushButton* button : {m_back, m_play, m_forward}) {
        layout->addWidget(button);
    }
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_count);

    connect(m_back, &QPushButton::clicked, this, [this] { press(Qt::Key_Left); });
    connect(m_play, &QPushButton::clicked, this, [this] { press(Qt::Key_Space); });
    connect(m_forward, &QPushButton::clicked, this, [this] { press(Qt::Key_Right); });
    connect(m_slider, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(m_slider, &QSlider::valueChanged, this, [this] {
        showState();
        emit frameChanged();
    });
    connect(&m_beat, &QTimer::timeout, this,
            [this] { setPlaying(step(1) && frame() < m_slider->maximum()); });
}

void Player::setFrames(int count, int frame, const QString& remark) {
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, count - 1);
    m_slider->setValue(frame);
    m_remark = remark;
    setPlaying(false);
}

int Player::frame() const {
    return m_slider->value();
}

bool Player::step(int by) {
    const int before = frame();
    m_slider->setValue(before + by);
    return frame() != before;
}

bool Player::press(int key) {
    if (!isEnabled() || m_slider->maximum() == 0) {
        return false;
    }
    int by = 0;
    switch (key) {
    case Qt::Key_Space:
        if (!m_beat.isActive()) {
            step(frame() == m_slider->maximum() ? -frame() : 1);
        }
        setPlaying(!m_beat.isActive());
        return true;
    case Qt::Key_Left:
    case Qt::Key_PageUp:
        by = -1;
        break;
    case Qt::Key_Right:
    case Qt::Key_PageDown:
        by = 1;
        break;
    case Qt::Key_Home:
    case Qt::Key_End:
        by = key == Qt::Key_Home ? -frame() : m_slider->maximum();
        break;
    default:
        return false;
    }
    setPlaying(false);
    return step(by);
}

void Player::setPlaying(bool playing) {
    playing ? m_beat.start() : m_beat.stop();
    showState();
}

void Player::showState() {
    const int count = m_slider->maximum() + 1;
    m_play->setText(m_beat.isActive() ? tr("Pause") : tr("Play"));
    m_back->setEnabled(frame() > 0);
    m_forward->setEnabled(frame() + 1 < count);
    const auto label = [&](int shown) { return tr("Step %1 of %2").arg(shown).arg(count) + m_remark; };
    m_count->setText(label(frame() + 1));
    m_count->setMinimumWidth(fontMetrics().horizontalAdvance(label(count)) + 4); // The slider must not move.
}

void Player::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
}

} // namespace sparsescope::ui
