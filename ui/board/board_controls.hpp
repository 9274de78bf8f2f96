#pragma once

#include <QPushButton>

namespace sparsescope::ui {

/// A click leaves the focus on the board, so that the keys go on stepping.
inline QPushButton* makeButton(const QString& text, const char* name, const QString& help = {}) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(help);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

} // namespace sparsescope::ui
