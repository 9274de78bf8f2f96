#pragma once

#include "engine/device/mpi/cluster.hpp"

#include <QMessageBox>
#include <QStringList>
#include <functional>

class QWidget;

// Dialogs that ask one thing, without blocking, and pass the answer on.
namespace sparsescope::ui {

// File dialogs that do not block: `chosen` is called later, for each file, unless the user backs out.
// They start in the folder that was last used.

void askForFile(QWidget* parent, const QString& title, const std::function<void(const QString&)>& chosen);
void askForFiles(QWidget* parent, const QString& title,
                 const std::function<void(const QStringList&)>& chosen);

void askForFolder(QWidget* parent, const QString& title, const std::function<void(const QString&)>& chosen);

/// `filters` are like "PNG image (*.png)". A name without an extension gets that of the chosen filter.
void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedName,
                    const QStringList& filters, const std::function<void(const QString&)>& chosen);

/// Calls `proceed` at once if none of the files exists, and otherwise if the user agrees.
void askBeforeReplacing(QWidget* parent, const QStringList& paths, const std::function<void()>& proceed);

/// "bcsstk13_L" for "bcsstk13.mtx › L".
QString fileNameFor(QString title);

QString workspaceFilter();
/// One for each file format that matrices can be written in.
QStringList matrixFilters();

struct Response {
    QMessageBox::StandardButton button;
    std::function<void()> action{};
};

/// It does not block. The first response is the default, and Esc gives the last.
void ask(QWidget* parent, const QString& title, const QString& text, const std::vector<Response>& responses);

class Workbench;

/// Asks for the launcher and what goes with it, and keeps the answer in the user's own settings.
void askForCluster(Workbench& workbench, QWidget* parent);

/// With what is empty taken from those settings.
Cluster withRemembered(Cluster cluster);

} // namespace sparsescope::ui
