#pragma once

#include "ui/report/study.hpp"

namespace sparsescope::ui {

struct Conclusion {
    QString lead;
    QString text;
};

/// What a colleague needs first: what it is, what is wrong with it, and what solved it.
std::vector<Conclusion> conclude(const Study& study, const Chapter& chapter);

/// The file, "A × ones" or "its own".
std::string describeRhs(const std::vector<std::string>& flags, const MatrixItem& item);

/// Lines for a shell that repeat the chapter's figures.
QString commandsFor(const Study& study, const Chapter& chapter);

} // namespace sparsescope::ui
