#pragma once

#include "engine/workspace/workspace_file.hpp"
#include "ui/document/document.hpp"
#include "ui/jobs/job_lane.hpp"

#include <QTimer>

class QAction;

namespace sparsescope::ui {

class Draft;
class Workbench;

/// Opens and saves the window's workspace, keeps a draft of unsaved work, and asks before any is lost.
/// It writes on a lane of its own, so that a long solve never holds up a save.
class WorkspaceSaver : public QObject {
    Q_OBJECT

public:
    WorkspaceSaver(Workbench& workbench, std::function<ViewState()> view, QWidget* window);

    /// For the File menu.
    [[nodiscard]] QList<QAction*> actions() const { return m_actions; }
    /// Empty until it has been saved or opened.
    [[nodiscard]] QString path() const { return m_path; }
    /// Matrices that were only opened and looked at are no work.
    [[nodiscard]] bool hasUnsavedWork() const;
    [[nodiscard]] bool isBusy() const { return m_lane.isBusy(); }

    void offerRecovery();
    /// True if nothing would be lost. Otherwise it asks or waits, and then calls `retry` unless the user
    /// backs out.
    bool mayDiscard(const std::function<void()>& retry);

signals:
    void stateChanged();
    void viewRestored(const sparsescope::ViewState& view);
    void remarked(const QString& title, const QString& text);

private:
    struct Opened {
        WorkspaceFile workspace;
        Warnings remarks;
        std::shared_ptr<const SourceFile> file;
        std::shared_ptr<Draft> draft;
        Id lastBefore; ///< Matrices beyond it were opened along with the workspace.
    };

    /// With a draft, `path` is that draft's.
    void open(const QString& path, const std::shared_ptr<Draft>& draft = {});
    /// `addsOn` keeps what is open, and the result belongs to no file.
    void adopt(const WorkspaceFile& workspace, const QString& path, bool addsOn);
    void startAfresh();
    /// Once nothing would be lost by it.
    void take(const Opened& opened);
    /// `then` follows a save that succeeded.
    void save(bool asksForName, const std::function<void()>& then = {});
    void write(const QString& path, const std::function<void()>& then);
    void noteEdit();
    void writeDraft();
    [[nodiscard]] WorkspaceFile snapshot() const;

    Workbench& m_workbench;
    Document& m_document;
    std::function<ViewState()> m_view;
    QWidget* m_window;
    QList<QAction*> m_actions;
    QAction* m_embed;

    QString m_path;
    std::shared_ptr<const SourceFile> m_file; ///< As it was last read or written here.
    int m_savedRevision = 0;
    int m_forsakenRevision = -1; ///< The user chose not to save it.
    int m_saving = 0;
    std::function<void()> m_afterSaving;

    std::shared_ptr<Draft> m_draft;
    QTimer m_draftTimer;
    bool m_toldOfFailedDraft = false;
    JobLane m_lane{JobLane::Policy::InOrder};
};

} // namespace sparsescope::ui
