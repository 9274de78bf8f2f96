#pragma once

#include <QWidget>

namespace sparsescope::ui {

class FileMenu;
class Workbench;

/// Ways to begin, and the examples as pictures. It has the place of the runs until there is work to show.
class Welcome : public QWidget {
    Q_OBJECT

public:
    Welcome(Workbench& workbench, FileMenu& files, QWidget* parent = nullptr);

signals:
    void lessonsWanted();
};

} // namespace sparsescope::ui
