#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace sparsescope::ui {

class Workbench;

/// Writes a report on the selected matrix and its family, with the sections that are ticked.
class ReportActions : public QObject {
    Q_OBJECT

public:
    ReportActions(Workbench& workbench, QWidget* window);

    [[nodiscard]] QAction* exportAction() const { return m_export; }
    [[nodiscard]] QMenu* sectionsMenu() const { return m_sections; }

private:
    void write(const QString& path);

    Workbench& m_workbench;
    QWidget* m_window;
    QAction* m_export;
    QMenu* m_sections;
};

} // namespace sparsescope::ui
