#pragma once

#include <QFrame>

class QLabel;

namespace sparsescope::ui {

/// Shows what went wrong without blocking the window. Messages gather until it is dismissed.
class MessageBar : public QFrame {
    Q_OBJECT

public:
    explicit MessageBar(QWidget* parent = nullptr);

    void showFailure(const QString& activity, const QString& cause);
    void showRemark(const QString& title, const QString& text);
    void dismiss();
    /// Hides the message, unless the user has done nothing since it appeared and so may not have seen it.
    void dismissIfStale();
    [[nodiscard]] QString text() const;

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QStringList m_messages;
    bool m_stale = false;
};

} // namespace sparsescope::ui
