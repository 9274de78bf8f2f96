#pragma once

#include "ui/report/contents.hpp"

namespace sparsescope::ui {

/// For a file dialog.
QStringList reportFilters();
/// Refuses a name that does not end in .pdf, .html, .csv or .json.
void checkReportName(const QString& path);

/// The names and the contents of the files that `path` stands for. It uses widgets, so it needs the UI
/// thread.
std::vector<std::pair<QString, QByteArray>> renderReport(const ReportContents& contents, const QString& path);

} // namespace sparsescope::ui
