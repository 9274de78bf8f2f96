#pragma once

#include <QMenu>

namespace sparsescope::ui {

class Workbench;

/// Cutting out, comparing, and naming the unknowns.
class MatrixMenu : public QMenu {
    Q_OBJECT

public:
    MatrixMenu(Workbench& workbench, QWidget* window);

private:
    void askForFields();
    void enableActions();

    Workbench& m_workbench;
    QAction* m_cutOut = nullptr;
    QAction* m_principal = nullptr;
    QAction* m_group = nullptr;
};

} // namespace sparsescope::ui
