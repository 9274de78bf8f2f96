#include "ui/window/examples.hpp"

#include "ui/document/resources.hpp"

#include <QJsonArray>
#include <QJsonDocument>

namespace sparsescope::ui {

std::vector<Example> examples() {
    std::vector<Example> all;
    const QJsonArray listed = QJsonDocument::fromJson(readResource("examples.json")).array();
    for (const QJsonValue example : listed) {
        all.push_back({example[u"title"].toString(), example[u"source"].toString(),
                       example[u"brief"].toString(), example[u"preview"].toString()});
    }
    return all;
}

} // namespace sparsescope::ui
