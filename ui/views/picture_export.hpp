#pragma once

#include <QByteArray>
#include <QString>

namespace sparsescope::ui {

class Plot;

/// Refuses a name that does not end in .png, .svg or .pdf.
void checkPictureName(const QString& path);

/// The plot at its present size, as the contents of a file of the kind that `path` names.
QByteArray renderPicture(Plot& plot, const QString& path);

} // namespace sparsescope::ui
