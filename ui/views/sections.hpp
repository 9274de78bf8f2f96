#pragma once

#include <QString>

#include <QTabWidget>
#include <initializer_list>

class QWidget;

// Building blocks of the window's layout. Each takes ownership of what it is given.
namespace sparsescope::ui {

struct Pane {
    QWidget* widget;
    int size;        ///< In pixels, in a window of 1366 x 768.
    int stretch = 0; ///< Its share of any further room.
};

/// Its sizes are remembered under `name`.
QWidget* split(const char* name, Qt::Orientation orientation, std::initializer_list<Pane> panes);
/// `corner` goes to the right of the title.
QWidget* titled(const QString& title, QWidget* content, QWidget* corner = nullptr);
QWidget* scrollable(QWidget* content);

/// These two act on every splitter in the window.
void rememberSplits(const QWidget& window);
void resetSplits(const QWidget& window);

/// A workspace remembers a page by its `name`, whatever its title says.
void addPage(QTabWidget& tabs, QWidget* page, const char* name, const QString& title);
std::string currentPageName(const QTabWidget& tabs);
/// Does nothing if no page has that name.
void showPage(QTabWidget& tabs, const std::string& name);

} // namespace sparsescope::ui
