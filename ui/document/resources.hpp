#pragma once

#include <QFile>

namespace sparsescope::ui {

/// One of the files that resources.qrc lists.
inline QByteArray readResource(const char* name) {
    QFile file(QStringLiteral(":/") + QLatin1String(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace sparsescope::ui
