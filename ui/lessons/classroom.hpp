#pragma once

#include "engine/workspace/workspace_file.hpp"
#include "ui/lessons/sketchpad.hpp"

#include <QUndoGroup>

class QMenu;
class QTabWidget;

namespace sparsescope::ui {

class LessonView;
class PatternView;
class SketchView;
class Workbench;

/// The tabs Arrays, Steps and Lessons, with the menus that serve them.
class Classroom : public QObject {
    Q_OBJECT

public:
    /// Adds its tabs to `tabs`.
    Classroom(Workbench& workbench, const PatternView& pattern, QTabWidget& tabs, QWidget* window);
    ~Classroom() override;

    [[nodiscard]] QMenu* editMenu() const { return m_edit; }
    [[nodiscard]] QMenu* learnMenu() const { return m_learn; }
    /// Whether one of its tabs is in front.
    [[nodiscard]] bool isInFront() const;
    [[nodiscard]] bool showsLesson() const;
    void describe(ViewState& view) const;
    void restore(const ViewState& view);

private:
    void fillNewMenu();
    void fillLearnMenu();
    void listLessons();
    void bringBoard();
    void chooseHistory();

    Workbench& m_workbench;
    QTabWidget& m_tabs;
    Sketchpad m_sketchpad;
    QUndoGroup m_histories;
    QMenu* m_edit;
    QMenu* m_new;
    QMenu* m_learn;
    QMenu* m_lessonList = nullptr;
    SketchView* m_arrays = nullptr;
    SketchView* m_steps = nullptr;
    LessonView* m_lessons;
};

} // namespace sparsescope::ui
