#pragma once

#include <QString>

namespace sparsescope::ui {

/// CommonMark, in which HTML, links and pictures stay text.
QString markdownToHtml(const QString& markdown);

} // namespace sparsescope::ui
