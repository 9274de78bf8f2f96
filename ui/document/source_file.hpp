#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/scalar.hpp"

#include <QString>

#include <array>
#include <memory>
#include <mutex>
#include <optional>

namespace sparsescope::ui {

/// A file as it was when a matrix was read from it. Any thread may use it.
class SourceFile {
public:
    /// Call it before the file is read. Null for what is no regular file, such as a generator or a pipe.
    static std::shared_ptr<const SourceFile> at(const QString& path);

    /// As a workspace remembers it. Such a file never counts as unchanged.
    SourceFile(QString path, Count bytes, QString checksum);

    /// It is absolute.
    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] Count bytes() const { return m_bytes; }
    /// By its inode, its size and its times.
    [[nodiscard]] bool isUnchanged() const;
    /// SHA-256, taken on first use. Empty if the file had changed or gone by then.
    [[nodiscard]] QString checksum(const Monitor& monitor = {}) const;
    [[nodiscard]] bool holdsSameAs(const SourceFile& other, const Monitor& monitor) const;

private:
    using Stamp = std::array<Count, 4>;
    static std::optional<Stamp> stampOf(const QString& path);

    QString m_path;
    Count m_bytes;
    std::optional<Stamp> m_stamp;
    mutable std::mutex m_mutex;
    mutable QString m_checksum;
};

} // namespace sparsescope::ui
