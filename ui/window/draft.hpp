#pragma once

#include <QLockFile>
#include <QString>

#include "engine/workspace/workspace_file.hpp"

namespace sparsescope::ui {

/// A file in which unsaved work waits in case of a crash. It is locked for as long as its window lives.
class Draft {
public:
    /// With a name of its own. The file does not exist until it is written.
    Draft();
    /// Opens a draft that an earlier window left behind.
    explicit Draft(const QString& path);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    /// Removes the file if it is this window's: a window that ends in order has asked about its work.
    ~Draft();

    /// The newest that no living window owns; null if there is none.
    static std::shared_ptr<Draft> orphan();

    [[nodiscard]] const QString& path() const { return m_path; }
    void adopt() { m_own = true; }
    void write(const WorkspaceFile& workspace, const Monitor& monitor);
    void discard() const;

private:
    QString m_path;
    QLockFile m_lock;
    bool m_own = false;
};

} // namespace sparsescope::ui
