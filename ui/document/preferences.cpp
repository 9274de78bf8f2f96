#include "ui/document/preferences.hpp"

#include <QSettings>

namespace sparsescope::ui {
namespace {

constexpr const char* firstIndexKey = "view/firstIndex";

IndexOrigin& chosenOrigin() {
    static IndexOrigin origin{QSettings().value(firstIndexKey, 1).toInt() == 0 ? 0 : 1};
    return origin;
}

} // namespace

IndexOrigin indexOrigin() {
    return chosenOrigin();
}

void setIndexOrigin(IndexOrigin origin) {
    chosenOrigin() = origin;
    QSettings().setValue(firstIndexKey, origin.first);
}

} // namespace sparsescope::ui
