#pragma once

#include "ui/paper/paper.hpp"

namespace sparsescope::ui {

/// Numbered A4 pages, with text as text and pictures as vectors.
QByteArray renderPdf(const QString& title, const std::vector<Paper::Block>& blocks,
                     const QString& styleSheet);

} // namespace sparsescope::ui
