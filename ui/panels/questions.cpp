#include "ui/panels/questions.hpp"

#include <QPushButton>

namespace sparsescope::ui {

void ask(QWidget* parent, const QString& title, const QString& text, const std::vector<Response>& responses) {
    auto* question = new QMessageBox(QMessageBox::Question, title, text, QMessageBox::NoButton, parent);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    for (const Response& response : responses) {
        QPushButton* button = question->addButton(response.button);
        if (response.action) {
            // Queued, so that the box has closed before another opens.
            QObject::connect(button, &QPushButton::clicked, parent, [parent, action = response.action] {
                QMetaObject::invokeMethod(parent, action, Qt::QueuedConnection);
            });
        }
    }
    question->setDefaultButton(responses.front().button);
    question->setEscapeButton(responses.back().button);
    question->open();
}

} // namespace sparsescope::ui
