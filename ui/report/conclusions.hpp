#pragma once

#include "ui/report/contents.hpp"

namespace sparsescope::ui {

struct Conclusion {
    QString lead;
    QString text;
};

/// What a colleague needs first: what it is, what is wrong with it, and what solved it.
std::vector<Conclusion> conclude(const ReportContents& contents, const Chapter& chapter);

/// For a run that was saved without the name, its command tells.
std::string describeRhs(const Run& run, const MatrixItem& item);

/// Lines for a shell that repeat the chapter's figures.
QString commandsFor(const ReportContents& contents, const Chapter& chapter);

} // namespace sparsescope::ui
