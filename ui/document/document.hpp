#pragma once

#include "engine/analysis/binning.hpp"
#include "engine/operations/summary.hpp"

#include <QObject>
#include <QStringList>

namespace sparsescope::ui {

/// Ids are never reused, so a result that arrives for something closed finds nothing.
using Id = int;
inline constexpr Id noId = 0;

/// A matrix as it was opened, one that was made from it, or the same matrix in another storage.
struct MatrixItem {
    Id id = noId;
    Id parent = noId;
    Id madeBy = noId; ///< For a factor, its run.
    QString name{};
    QString origin{}; ///< Where it came from, in words.
    QStringList warnings{};
    Matrix matrix{};
    Facts facts{};
    Histogram rowLengths{};
    std::optional<Storage> storage{}; ///< Set for a converted matrix, whose solves and exports then use it.
    std::optional<Vector> rhs{};      ///< The file's own.
    /// Set for a reordered or scaled matrix. Solves and factors then work on the parent, with this.
    std::optional<Arrangement> arrangement{};
    std::shared_ptr<const Pattern> beforeFill{}; ///< For a factor: where the matrix itself has entries.
};

enum class RunKind { Convert, Reorder, Factor, Solve };

struct Run {
    Id id = noId;
    Id matrix = noId;
    RunKind kind = RunKind::Solve;
    QString title{};
    std::optional<Status> status{}; ///< Unset until it ends.
    RunRecord record{};
    Summary summary{};
    Id product = noId; ///< The first matrix that it made.

    std::shared_ptr<const Ordered> order{};
    std::shared_ptr<const FactorResult> factors{};

    double tolerance = 0;
    std::vector<Step> history{};
    std::optional<int> iterations{};
    std::optional<double> residual{};
    Columns solutions{};
};

/// Everything that is open, and what is selected. It lives on the UI thread.
class Document : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const std::vector<MatrixItem>& matrices() const { return m_matrices; }
    [[nodiscard]] const std::vector<Run>& runs() const { return m_runs; }

    /// These four may return null. A pointer lasts until the document next changes.
    [[nodiscard]] const MatrixItem* matrix(Id id) const;
    [[nodiscard]] const MatrixItem* currentMatrix() const { return matrix(m_currentMatrix); }
    [[nodiscard]] const Run* run(Id id) const;
    [[nodiscard]] const Run* currentRun() const { return run(m_currentRun); }

    /// The selected run if it is of this kind and on the selected matrix, else the latest that is, or null.
    [[nodiscard]] const Run* relevantRun(RunKind kind) const;
    /// The item that holds the same matrix in no particular storage.
    [[nodiscard]] Id original(Id matrixId) const;
    /// The item that holds it in the user's own numbering and scale; for the selected matrix by default.
    [[nodiscard]] const MatrixItem* source(std::optional<Id> matrixId = {}) const;
    /// "bcsstk13.mtx › L"
    [[nodiscard]] QString fullName(Id matrixId) const;

    /// Returns `noId` if the parent has been closed.
    Id addMatrix(MatrixItem item);
    /// With everything that was made from it, and their runs.
    void removeMatrix(Id id);
    void selectMatrix(Id id);

    /// Of the selected matrix. Another matrix starts without any.
    [[nodiscard]] std::optional<RowRange> selectedRows() const {
        return m_rowsOwner == original(m_currentMatrix) ? m_selectedRows : std::nullopt;
    }
    void selectRows(std::optional<RowRange> rows);

    Id addRun(Run run);
    /// Does nothing if the run is gone.
    void changeRun(Id id, const std::function<void(Run&)>& change);
    void removeRun(Id id);
    void selectRun(Id id);

signals:
    void matricesChanged();
    void currentMatrixChanged();
    void selectedRowsChanged();
    void runsAboutToChange();
    /// Runs were added or removed.
    void runsChanged();
    void runChanged(Id id);
    void currentRunChanged();

private:
    std::vector<MatrixItem> m_matrices;
    std::vector<Run> m_runs;
    Id m_currentMatrix = noId;
    std::optional<RowRange> m_selectedRows;
    Id m_rowsOwner = noId;
    Id m_currentRun = noId;
    Id m_lastId = noId;
};

} // namespace sparsescope::ui
