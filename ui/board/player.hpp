#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;
class QSlider;

namespace sparsescope::ui {

/// Back, Play, Forward and a slider, over the frames of a walk-through.
class Player : public QWidget {
    Q_OBJECT

public:
    explicit Player(QWidget* parent = nullptr);

    /// Pauses, and goes to `frame` without a signal. `remark` stands after the count of steps.
    void setFrames(int count, int frame, const QString& remark);
    [[nodiscard]] int frame() const;
    /// Acts on the keys that step and play. False for any other, and for a step beyond an end.
    bool press(int key);

signals:
    void frameChanged();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    bool step(int by);
    void setPlaying(bool playing);
    void showState();

    QPushButton* m_back;
    QPushButton* m_play;
    QPushButton* m_forward;
    QSlider* m_slider;
    QLabel* m_count;
    QString m_remark;
    QTimer m_beat;
};

} // namespace sparsescope::ui
