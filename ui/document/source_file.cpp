#include "ui/document/source_file.hpp"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>

#include <sys/stat.h>

namespace sparsescope::ui {

std::optional<SourceFile::Stamp> SourceFile::stampOf(const QString& path) {
    struct stat status{};
    if (::stat(QFile::encodeName(path).constData(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    const auto nanoseconds = [](timespec time) { return Count{time.tv_sec} * 1'000'000'000 + time.tv_nsec; };
    return Stamp{status.st_size, static_cast<Count>(status.st_ino), nanoseconds(status.st_mtim),
                 nanoseconds(status.st_ctim)};
}

std::shared_ptr<const SourceFile> SourceFile::at(const QString& path) {
    const std::optional<Stamp> stamp = stampOf(path);
    // Those names lead to another file in another process.
    if (!stamp || path.startsWith(u"/dev/std") || path.startsWith(u"/dev/fd/") ||
        path.startsWith(u"/proc/")) {
        return nullptr;
    }
    const auto file =
        std::make_shared<SourceFile>(QFileInfo(path).absoluteFilePath(), stamp->front(), QString());
    file->m_stamp = stamp;
    return file;
}

SourceFile::SourceFile(QString path, Count bytes, QString checksum)
    : m_path(std::move(path)), m_bytes(bytes), m_checksum(std::move(checksum)) {}

bool SourceFile::isUnchanged() const {
    return m_stamp && stampOf(m_path) == m_stamp;
}

QString SourceFile::checksum(const Monitor& monitor) const {
    const std::scoped_lock lock(m_mutex);
    QFile file(m_path);
    if (m_checksum.isEmpty() && isUnchanged() && file.open(QIODevice::ReadOnly)) {
        QCryptographicHash hash(QCryptographicHash::Sha256);
        Count done = 0;
        for (QByteArray piece; !(piece = file.read(1 << 22)).isEmpty(); done += piece.size()) {
            monitor.report("Taking the checksum",
                           static_cast<double>(done) / static_cast<double>(m_bytes + 1));
            hash.addData(piece);
        }
        m_checksum =
            done == m_bytes && isUnchanged() ? QString::fromLatin1(hash.result().toHex()) : QString();
    }
    return m_checksum;
}

bool SourceFile::holdsSameAs(const SourceFile& other, const Monitor& monitor) const {
    return m_bytes == other.m_bytes && !checksum(monitor).isEmpty() &&
           checksum(monitor) == other.checksum(monitor);
}

} // namespace sparsescope::ui
