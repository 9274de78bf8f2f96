#pragma once

// The keys of workspace.json, which docs/workspaces.md describes. Every later release must read what these
// write: add keys, and never rename one or change its meaning.

#include "engine/analysis/comparison.hpp"
#include "engine/api/race.hpp"
#include "engine/diagnosis/spectrum.hpp"
#include "ui/workspace/node.hpp"
#include "ui/workspace/workspace.hpp"

namespace sparsescope::ui::schema {

// The engine's results, as far as the window and the reports use them.
void transfer(Node node, Status& value);
void transfer(Node node, Storage& value);
void transfer(Node node, SolverType& value);
void transfer(Node node, Timings& value);
void transfer(Node node, RunRecord& value);
void transfer(Node node, SummaryLine& value);
void transfer(Node node, Renumbering& value);
void transfer(Node node, Preprocessing& value);
void transfer(Node node, NamedMatrix& value);
void transfer(Node node, FactorResult& value);
void transfer(Node node, SimilarRow& value);
void transfer(Node node, RowResult& value);
void transfer(Node node, LeftOut& value);
void transfer(Node node, PetscReport& value);
void transfer(Node node, RaceRun& value);
void transfer(Node node, RaceResult& value);
void transfer(Node node, ProductTime& value);
void transfer(Node node, FormatReport& value);
void transfer(Node node, SurveyResult& value);
void transfer(Node node, ChangedEntry& value);
void transfer(Node node, Comparison& value);
void transfer(Node node, Spectrum& value);

/// A file that a matrix was read from.
struct FileRecord {
    QString path{}; ///< From the workspace's folder.
    QString absolutePath{};
    Count bytes = 0;
    QString checksum{};
};

/// A matrix as it is stored. The item's own `matrix`, `file` and `naming` are not.
struct MatrixRecord {
    MatrixItem item{};
    std::optional<Matrix> entries{};
    std::optional<FileRecord> file{};
    std::vector<std::string> names{};
    std::vector<std::string> fields{};
};

void transfer(Node node, FileRecord& value);
void transfer(Node node, VectorPlace& value);
void transfer(Node node, RightHandSide& value);
void transfer(Node node, MatrixRecord& value);
void transfer(Node node, Run& value);
void transfer(Node node, QRectF& value);
/// With the matrices given apart.
void transfer(Node node, Workspace& value, std::vector<MatrixRecord>& matrices);
void transfer(Node node, ViewState& value);

} // namespace sparsescope::ui::schema
