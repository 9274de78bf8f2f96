#include "ui/window/message_bar.hpp"

#include "ui/theme/theme.hpp"

#include <QCoreApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace sparsescope::ui {

MessageBar::MessageBar(QWidget* parent) : QFrame(parent), m_label(new QLabel) {
    m_label->setTextFormat(Qt::RichText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setMinimumWidth(1); // A long path must not widen the window.
    auto* close = new QToolButton;
    close->setText(tr("Dismiss"));
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, &MessageBar::dismiss);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 6, 6, 6);
    layout->addWidget(m_label, 1);
    layout->addWidget(close, 0, Qt::AlignTop);
    hide();
}

void MessageBar::showFailure(const QString& activity, const QString& cause) {
    showRemark(tr("%1 failed.").arg(activity), cause);
}

void MessageBar::showRemark(const QString& title, const QString& text) {
    constexpr int mostMessages = 3;
    const QString message = QStringLiteral("<b>%1</b> %2").arg(title.toHtmlEscaped(), text.toHtmlEscaped());
    m_messages.removeAll(message);
    m_messages = m_messages.last(std::min<qsizetype>(m_messages.size(), mostMessages - 1)) << message;
    m_label->setText(m_messages.join(QStringLiteral("<br>")));
    m_stale = false;
    QCoreApplication::instance()->installEventFilter(this);
    show();
}

bool MessageBar::eventFilter(QObject* /*receiver*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::MouseButtonPress || type == QEvent::KeyPress || type == QEvent::Shortcut ||
        type == QEvent::Drop) {
        m_stale = true;
        QCoreApplication::instance()->removeEventFilter(this);
    }
    return false;
}

void MessageBar::dismissIfStale() {
    if (m_stale) {
        dismiss();
    }
}

void MessageBar::dismiss() {
    m_messages.clear();
    m_label->clear();
    hide();
}

QString MessageBar::text() const {
    return m_label->text();
}

void MessageBar::paintEvent(QPaintEvent* /*event*/) {
    const Theme colours(palette());
    QPainter painter(this);
    painter.fillRect(rect(), blend(colours.paper, colours.bad, 0.14));
    painter.fillRect(0, 0, 4, height(), colours.bad);
}

} // namespace sparsescope::ui
