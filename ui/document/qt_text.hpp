#pragma once

#include <QString>
#include <QStringList>

#include <string>
#include <vector>

namespace sparsescope::ui {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList toQt(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts) {
        list << toQt(text);
    }
    return list;
}

} // namespace sparsescope::ui
