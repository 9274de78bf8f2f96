#include "ui/lessons/classroom.hpp"

#include "ui/jobs/workbench.hpp"
#include "ui/lessons/lesson_view.hpp"
#include "ui/lessons/sketch_view.hpp"

#include "ui/board/stage_view.hpp"
#include "ui/views/sections.hpp"
#include <QClipboard>
#include <QGuiApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>

namespace sparsescope::ui {

Classroom::Classroom(Workbench& workbench, const PatternView& pattern, QTabWidget& tabs, QWidget* window)
    : QObject(window),
      m_workbench(workbench),
      m_tabs(tabs),
      m_sketchpad(workbench.document()),
      m_edit(new QMenu(tr("&Edit"), window)),
      m_new(new QMenu(tr("&New Small Matrix"), window)),
      m_learn(new QMenu(tr("&Learn"), window)),
      m_lessons(new LessonView(workbench)) {
    QAction* undo = m_histories.createUndoAction(this, tr("&Undo"));
    QAction* redo = m_histories.createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setIconText(tr("Undo"));
    redo->setIconText(tr("Redo"));
    m_edit->addActions({undo, redo});
    m_edit->addSeparator();
    m_edit->addMenu(m_new);

    const SketchView::Shared shared{workbench, m_sketchpad, pattern, *m_new, {undo, redo}};
    addPage(tabs, m_arrays = new SketchView(shared, Topic::arrays), "Arrays", tr("Arrays"));
    addPage(tabs, m_steps = new SketchView(shared, Topic::build), "Steps", tr("Steps"));
    addPage(tabs, m_lessons, "Lessons", tr("Lessons"));
    for (QWidget* view : std::initializer_list<QWidget*>{m_arrays, m_steps, m_lessons}) {
        view->setSizePolicy(QSizePolicy::Ignored,
                            QSizePolicy::Ignored); // They get their room only while in front.
    }
    fillNewMenu();
    fillLearnMenu();

    connect(&tabs, &QTabWidget::currentChanged, this, &Classroom::chooseHistory);
    connect(&workbench.document(), &Document::currentMatrixChanged, this, &Classroom::chooseHistory);
    connect(m_lessons, &LessonView::reloaded, this, &Classroom::listLessons);
}

// These two refer to the sketchpad.
Classroom::~Classroom() {
    m_tabs.disconnect(this);
    delete m_arrays;
    delete m_steps;
}

bool Classroom::isInFront() const {
    return m_tabs.currentWidget() == m_arrays || m_tabs.currentWidget() == m_steps || showsLesson();
}

bool Classroom::showsLesson() const {
    return m_tabs.currentWidget() == m_lessons;
}

void Classroom::describe(ViewState& view) const {
    view.arrays = m_arrays->board().stage();
    view.steps = m_steps->board().stage();
    const auto [lesson, page] = m_lessons->place();
    view.lesson = lesson.toStdString();
    view.page = page;
}

void Classroom::restore(const ViewState& view) {
    if (view.arrays.topic == Topic::arrays && view.steps.topic != Topic::arrays) {
        m_arrays->board().setStage(view.arrays);
        m_steps->board().setStage(view.steps);
    }
    m_lessons->returnTo(toQt(view.lesson), view.page);
}

void Classroom::chooseHistory() {
    QUndoStack* history = showsLesson() ? &m_lessons->history() : m_sketchpad.history();
    if (history != nullptr) {
        m_histories.addStack(history);
    }
    m_histories.setActiveStack(history);
}

void Classroom::bringBoard() {
    if (m_tabs.currentWidget() != m_steps) {
        m_tabs.setCurrentWidget(m_arrays);
    }
    m_tabs.currentWidget()->setFocus();
}

void Classroom::fillNewMenu() {
    m_new->setObjectName("newMenu");
    m_new->addAction(tr("&Blank"), QKeySequence::New, this, [this] {
        m_sketchpad.start(tr("Sketch"), blank_matrix(6, 6));
        bringBoard();
    });
    m_new->addAction(tr("From the &Clipboard"), this, [this] {
        m_workbench.openText(QGuiApplication::clipboard()->text());
        bringBoard();
    });
    m_new->addSeparator();
    const QJsonArray presets = QJsonDocument::fromJson(readResource("presets.json")).array();
    for (const QJsonValue preset : presets) {
        std::vector<std::string> rows;
        for (const QString& row : preset[u"rows"].toVariant().toStringList()) {
            rows.push_back(row.toStdString());
        }
        m_new->addAction(preset[u"title"].toString(), this,
                         [this, rows, title = preset[u"title"].toString()] {
                             m_sketchpad.start(title, parse_sketch(rows));
                             bringBoard();
                         });
    }
}

void Classroom::fillLearnMenu() {
    m_lessonList = m_learn->addMenu(tr("&Open a Lesson"));
    m_lessonList->setObjectName("lessonList");
    m_learn
        ->addAction(tr("Export the Lesson's &Handout…"), m_lessons,
                    [this] {
                        m_tabs.setCurrentWidget(m_lessons);
                        m_lessons->exportHandout();
                    })
        ->setObjectName("handout");
    m_learn->addAction(tr("&Reload the Lessons"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, m_lessons, [this] {
        m_tabs.setCurrentWidget(m_lessons);
        m_lessons->reload();
    });
    listLessons();
}

void Classroom::listLessons() {
    m_lessonList->clear();
    for (const Lesson& lesson : m_lessons->course().lessons) {
        const auto number = static_cast<int>(m_lessonList->actions().size());
        const QString title = toQt(lesson.title).replace(u'&', QStringLiteral("&&"));
        // Queued, since showing the lessons for the first time fills this menu anew.
        connect(
            m_lessonList->addAction(QStringLiteral("&%1 %2").arg(QString::number(number + 1), title)),
            &QAction::triggered, this,
            [this, number] {
                m_tabs.setCurrentWidget(m_lessons);
                if (number < std::ssize(m_lessons->course().lessons)) {
                    m_lessons->open(number);
                }
            },
            Qt::QueuedConnection);
    }
}

} // namespace sparsescope::ui
