#pragma once

#include <QTextBrowser>

namespace sparsescope::ui {

/// The pages of docs/, from where they are installed. It deletes itself when it closes.
class ManualWindow : public QTextBrowser {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);
};

} // namespace sparsescope::ui
