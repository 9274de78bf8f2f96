#pragma once

#include <QString>

#include <vector>

namespace sparsescope::ui {

struct Example {
    QString title;
    QString source;
    /// Set for those that the welcome shows: a short title, and a small matrix of the same kind.
    QString brief;
    QString preview;
};

/// An empty start opens the first.
std::vector<Example> examples();

} // namespace sparsescope::ui
