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
    [[nodiscard]] QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QStringList m_messages;
};

} // namespace sparsescope::ui
