#pragma once

#include "ui/report/contents.hpp"

namespace sparsescope::ui {

struct Conclusion {
    QString lead;
    QString text;
};

/// What a colleague needs first: what it is, what is wrong with it, and what solved it.
std::vector<Conclusion> conclude(const ReportContents& contents, const Chapter& chapter);

/// Lines for a shell that repeat the chapter's figures.
QString commandsFor(const ReportContents& contents, const Chapter& chapter);

} // namespace sparsescope::ui
