#include "ui/window/draft.hpp"

#include "engine/core/locations.hpp"
#include "ui/document/qt_text.hpp"

#include <QDir>
#include <QUuid>

namespace sparsescope::ui {
namespace {

QDir draftFolder() {
    return {QString::fromStdString((user_data_folder() / "recovery").string())};
}

} // namespace

Draft::Draft()
    : Draft(draftFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + toQt(workspace_extension))) {
    adopt();
}

Draft::~Draft() {
    if (m_own) {
        discard();
    }
}

Draft::Draft(const QString& path) : m_path(path), m_lock(path + QStringLiteral(".lock")) {
    m_lock.setStaleLockTime(0); // Only the death of its process frees it.
}

std::shared_ptr<Draft> Draft::orphan() {
    for (const QFileInfo& file :
         draftFolder().entryInfoList({u'*' + toQt(workspace_extension)}, QDir::Files, QDir::Time)) {
        if (auto draft = std::make_shared<Draft>(file.absoluteFilePath()); draft->m_lock.tryLock(0)) {
            return draft;
        }
    }
    return nullptr;
}

void Draft::write(const WorkspaceFile& workspace, const Monitor& monitor) {
    if (!m_lock.isLocked() && !(draftFolder().mkpath(QStringLiteral(".")) && m_lock.tryLock(0))) {
        refuse("Cannot write into {}.", draftFolder().path().toStdString());
    }
    write_workspace(m_path.toStdString(), workspace, monitor);
}

void Draft::discard() const {
    QFile::remove(m_path);
}

} // namespace sparsescope::ui
