#pragma once

#include <QString>
#include <QWidget>
#include <vector>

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

struct Example {
    QString title;
    QString source;
    /// Set for those that the welcome shows: a short title, and a small matrix of the same kind.
    QString brief;
    QString preview;
};

/// An empty start opens the first.
std::vector<Example> examples();

} // namespace sparsescope::ui
