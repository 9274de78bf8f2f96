#pragma once

#include <QMessageBox>

#include <functional>

namespace sparsescope::ui {

struct Response {
    QMessageBox::StandardButton button;
    std::function<void()> action{};
};

/// It does not block. The first response is the default, and Esc gives the last.
void ask(QWidget* parent, const QString& title, const QString& text, const std::vector<Response>& responses);

} // namespace sparsescope::ui
