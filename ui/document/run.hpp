#pragma once

#include "engine/present/summary.hpp"
#include "ui/document/matrix_item.hpp"

#include <QDateTime>

namespace sparsescope {
struct RaceResult;
}

namespace sparsescope::ui {

/// `Convert` stands for all that the Storage panel reports on, and `Timing` for a race of the formats.
enum class RunKind { Convert, Row, Reorder, Factor, Solve, Race, Timing };

struct Run {
    Id id = noId;
    Id matrix = noId;
    RunKind kind = RunKind::Solve;
    QString title{};
    std::optional<Status> status{}; ///< Unset until it ends.
    QDateTime ended{};
    RunRecord record{};
    Summary settings{};
    /// The subcommand that repeats it, and then all that follows the matrix and the flags for reading that.
    std::vector<std::string> command{};
    Summary summary{};
    Id product = noId; ///< The first matrix that it made.

    std::shared_ptr<const ComputedOrdering> order{};
    std::shared_ptr<const FactorResult> factors{};
    std::shared_ptr<const RowResult> row{};
    std::shared_ptr<const RaceResult> race{};
    std::shared_ptr<const SurveyResult> survey{};
    std::vector<std::string> rhsFlags{}; ///< Of a race.

    double tolerance = 0;
    std::vector<Step> history{};
    std::optional<int> iterations{};
    std::optional<double> residual{};
    std::optional<double> scaledResidual{}; ///< Unset for least squares.
    std::optional<int> correctDigits{};
    Columns rhs{}; ///< The one that it solved for, unless that was made up.
    std::string rhsName{};
    Columns solutions{};
    Vector residualVector{}; ///< b - A x for the first of them.
};

/// Whether the next word of a run's command is a file's path.
inline bool takesFile(std::string_view flag) {
    return flag == "--rhs" || flag == "--guess" || flag == "--permutation" || flag == "--x";
}

/// A finished run and the matrices that it made, before they have a place in a document.
struct RunOutcome {
    Run run;
    std::vector<MatrixItem> made{};

    /// Adds flags to the command.
    RunOutcome& with(const std::vector<std::string>& flags) {
        run.command.insert(run.command.end(), flags.begin(), flags.end());
        return *this;
    }
    /// Unless the file's name is empty.
    RunOutcome& with(const char* flag, const std::string& file) {
        return file.empty() ? *this : with({flag, file});
    }
};

} // namespace sparsescope::ui
