#pragma once

#include <QString>

namespace sparsescope::ui {

/// Keeps paragraphs, lists, bold, italics and code. Everything else, HTML too, stays text or is dropped.
QString markdownToHtml(const QString& markdown);

} // namespace sparsescope::ui
