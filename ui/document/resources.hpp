#pragma once

#include <QCoreApplication>
#include <QFile>
#include <filesystem>

namespace sparsescope::ui {

inline std::filesystem::path programFolder() {
    return QCoreApplication::applicationDirPath().toStdString();
}

/// One of the files that resources.qrc lists.
inline QByteArray readResource(const char* name) {
    QFile file(QStringLiteral(":/") + QLatin1String(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace sparsescope::ui
