#pragma once

// What each result becomes in a document, for the window and the command line alike. Any thread may call
// these.

#include "engine/api/files.hpp"
#include "engine/api/race.hpp"
#include "engine/diagnosis/mend.hpp"
#include "ui/document/run.hpp"

namespace sparsescope::ui {

inline std::shared_ptr<const Renumbering> linesOf(const Selection& kept) {
    return std::make_shared<Renumbering>(Renumbering{kept.rows.list(), kept.columns.list()});
}

MatrixItem itemFor(const LoadedMatrix& loaded, const Facts& facts, const ReadOptions& options,
                   std::shared_ptr<const SourceFile> file);
MatrixItem itemFor(const Mended& mended, FindingId finding, const Monitor& monitor);
/// `before` is the name of the earlier matrix.
MatrixItem itemFor(const std::shared_ptr<const Comparison>& comparison, const QString& before,
                   const Monitor& monitor);

RunOutcome outcomeOf(const ConvertRequest& request, const ConvertResult& result);
RunOutcome outcomeOf(SurveyRequest request, const SurveyResult& result);
RunOutcome outcomeOf(MultiplyRequest request, const MultiplyResult& result);
RunOutcome outcomeOf(const RowRequest& request, const RowResult& result);
RunOutcome outcomeOf(const GramRequest& request, const GramResult& result, const Monitor& monitor);
RunOutcome outcomeOf(const ReorderResult& result);
RunOutcome outcomeOf(FactorRequest request, const std::shared_ptr<const FactorResult>& result,
                     const Monitor& monitor);
RunOutcome outcomeOf(const Matrix& matrix, SolveRequest request, const SolveResult& result);
RunOutcome outcomeOf(const Matrix& matrix, RaceRequest request, const RaceResult& result,
                     const std::vector<std::string>& rhsFlags);

} // namespace sparsescope::ui
