#include "ui/document/outcomes.hpp"

#include "engine/analysis/comparison.hpp"
#include "engine/core/parallel.hpp"
#include "engine/linalg/residual.hpp"
#include "engine/present/advice.hpp"
#include "engine/present/diagnosis_summary.hpp"
#include "engine/present/snippets.hpp"
#include "engine/storage/formats.hpp"
#include "ui/document/qt_text.hpp"

#include <QObject>

namespace sparsescope::ui {
namespace {

void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
}

/// `precision` is the one that was asked for, and the device is the one that was used.
Run runOf(RunKind kind, std::string_view title, Status status, const RunRecord& record, Precision precision,
          std::vector<std::string> command) {
    Run run{.kind = kind,
            .title = toQt(title),
            .status = status,
            .ended = QDateTime::currentDateTimeUtc(),
            .record = record,
            .command = std::move(command)};
    Execution used = Execution{.precision = precision}.as_used(record.device);
    Execution defaults;
    append(run.command, changed_flags(parameters(used), parameters(defaults)));
    return run;
}

template <class Request, class Result>
Run runOf(RunKind kind, std::string_view title, const Request& request, const Result& result,
          std::vector<std::string> command) {
    Run run = runOf(kind, title, result.status, result.run, request.execution.precision, std::move(command));
    run.summary = summarise(result);
    return run;
}

/// Lists them all, and gives the command a flag for each that is not at its default.
template <class Request, class Bind>
void noteSettings(Run& run, Request& request, const Bind& bind) {
    Request defaults;
    const Parameters settings = bind(request);
    append(run.command, changed_flags(settings, bind(defaults)));
    for (const Parameter& setting : settings) {
        const auto option = std::ranges::find(setting.options, setting.get(), &Parameter::Option::name);
        if ((!setting.applies || setting.applies()) && !setting.get().empty()) {
            run.settings.push_back({std::string(setting.about.label), option != setting.options.end()
                                                                          ? std::string(option->title)
                                                                          : setting.get()});
        }
    }
}

SharedBuffer<std::uint8_t> markEntriesOf(const Pattern& original, const Pattern& factor) {
    Buffer<std::uint8_t> marks(factor.nnz(), 0);
    parallel_for(original.rows, [&](Index i) {
        for (const Index j : original.row(i)) {
            if (const Index at = factor.find(i, j); at != Pattern::absent) {
                marks[at] = 1;
            }
        }
    });
    return share(std::move(marks));
}

void keepAnswer(Run& run, const Matrix& matrix, const SolveResult& result, const Columns& rhs) {
    run.solutions = result.solutions();
    run.rhs = rhs;
    run.residualVector =
        residual_of(matrix, result.answers.front().solution,
                    rhs.empty() ? made_up_rhs(matrix, gather_facts(matrix)).first : rhs.front());
}

} // namespace

MatrixItem itemFor(const LoadedMatrix& loaded, const Facts& facts, const ReadOptions& options,
                   std::shared_ptr<const SourceFile> file) {
    MatrixItem item = itemFor(loaded.matrix, facts);
    item.name = toQt(loaded.name);
    item.origin = toQt(loaded.format);
    item.warnings = toQt(loaded.warnings);
    item.rhs.own = loaded.rhs;
    for (VectorPlace& place : item.rhs.own.choices) {
        place.file = std::filesystem::absolute(place.file.empty() ? loaded.source : place.file);
    }
    item.source = loaded.source;
    item.readingFlags = reading_flags(options);
    item.file = std::move(file);
    return item;
}

MatrixItem itemFor(const std::shared_ptr<const Comparison>& comparison, const QString& before,
                   const Monitor& monitor) {
    MatrixItem item = itemFor(comparison->difference, gather_facts(comparison->difference, monitor));
    item.name = QObject::tr("Changes since %1").arg(before);
    item.origin = QObject::tr("Its values are those after less those before.");
    item.classes = {EntryClasses::Changes, comparison->changes};
    item.comparison = comparison;
    item.lines = comparison->note.empty() ? std::make_shared<Renumbering>() : nullptr;
    return item;
}

MatrixItem itemFor(const Mended& mended, FindingId finding, const Monitor& monitor) {
    MatrixItem item = itemFor(mended.matrix, gather_facts(mended.matrix, monitor));
    item.name = QObject::tr("Mended: %1").arg(toQt(lower_case(row_for(finding_ids(), finding).title)));
    item.origin = toQt(mended.account);
    item.rhs.own = {mended.rhs, "the mended b"};
    item.lines = linesOf(mended.kept);
    return item;
}

RunOutcome outcomeOf(const ConvertRequest& request, const ConvertResult& result) {
    const Storage& storage = result.format.storage;
    RunOutcome outcome{runOf(RunKind::Convert, "To " + storage_title(storage), request, result,
                             {"multiply", "--storage", storage_name(storage)})};
    if (is_good(result.status)) {
        MatrixItem& item = outcome.made.emplace_back();
        item.name = toQt(storage_title(storage));
        item.storage = storage;
    }
    return outcome;
}

RunOutcome outcomeOf(SurveyRequest request, const SurveyResult& result) {
    Run run =
        runOf(RunKind::Timing, "Time all", result.is_correct() ? Status::multiplied : Status::inaccurate,
              result.run, request.execution.precision, {"storage", "--bench"});
    noteSettings(run, request, [](SurveyRequest& some) {
        return parameters(some) + Parameters{rows_parameter(some.product), complex_parameter(some)};
    });
    run.summary = {{"Status", std::string(row_for(statuses, *run.status).title)},
                   {"Advice", describe_recommendation(result)},
                   {"Product", describe_timed_product(result)}};
    run.survey = std::make_shared<SurveyResult>(result);
    return {run};
}

RunOutcome outcomeOf(MultiplyRequest request, const MultiplyResult& result) {
    Run run = runOf(RunKind::Convert, "Multiply", request, result,
                    {"multiply", "--storage", storage_name(result.storage), "--kernel", result.time.kernel});
    noteSettings(run, request.settings,
                 [](ProductSettings& some) { return parameters(some) + Parameters{rows_parameter(some)}; });
    return {run};
}

RunOutcome outcomeOf(const RowRequest& request, const RowResult& result) {
    Run run = runOf(
        RunKind::Row, "Similar rows", request, result,
        {"row", std::to_string(Count{result.row} + 1), "--similar", std::to_string(request.most_similar)});
    run.row = std::make_shared<RowResult>(result);
    return {run};
}

RunOutcome outcomeOf(const GramRequest& request, const GramResult& result, const Monitor& monitor) {
    RunOutcome outcome{runOf(RunKind::Convert, "Gram matrix", request, result, {"gram"})};
    if (request.unconjugated) {
        outcome.run.command.emplace_back("--unconjugated");
    }
    if (is_good(result.status)) {
        MatrixItem& item =
            outcome.made.emplace_back(itemFor(result.gram, gather_facts(result.gram, monitor)));
        item.name = request.unconjugated ? QStringLiteral("AᵀA") : QStringLiteral("A'A");
        item.origin = QObject::tr("Multiplied on the %1").arg(toQt(describe_execution(result.run)));
    }
    return outcome;
}

RunOutcome outcomeOf(const ReorderResult& result) {
    Run run = runOf(RunKind::Reorder, "Reorder", result.status, result.run, result.run.scalar.precision,
                    {"reorder"});
    Preprocessing preprocessing = result.preprocessing;
    noteSettings(run, preprocessing, [](Preprocessing& some) {
        return Parameters{ordering_parameter(some, false), scaling_parameter(some, false)};
    });
    run.summary = summarise(result);
    run.order = result.preprocessed.order;

    MatrixItem item = itemFor(result.preprocessed.matrix, result.preprocessed.facts);
    item.name = preprocessing.title().empty() ? QObject::tr("Natural") : toQt(preprocessing.title());
    item.origin = QObject::tr("Rearranged. Solves give x in the parent's numbering and scale.");
    item.lines = result.preprocessed.order;
    item.preprocessing = preprocessing;
    return {run, {item}};
}

RunOutcome outcomeOf(FactorRequest request, const std::shared_ptr<const FactorResult>& result,
                     const Monitor& monitor) {
    RunOutcome outcome{runOf(RunKind::Factor, result->title(), request, *result, {"factor"})};
    noteSettings(outcome.run, request, [](FactorRequest& some) { return parameters(some); });
    if (!result->parts.empty()) {
        outcome.run.factors = result;
    } else if (result->nnz > 0) {
        outcome.run.record.add_note("The factors are too large to draw. The command line can export them.");
    }
    for (const auto& [name, matrix] : result->parts) {
        MatrixItem& item = outcome.made.emplace_back(itemFor(matrix, gather_facts(matrix, monitor)));
        item.name = (result->symbolic ? QObject::tr("%1 of %2, pattern") : QObject::tr("%1 of %2"))
                        .arg(toQt(name), toQt(result->title()));
        item.origin = QObject::tr("Factored on the %1. Order: %2")
                          .arg(toQt(describe_execution(result->run)), toQt(result->ordering));
        item.warnings = toQt(result->run.notes);
        if (!result->kind.method->least_squares && name != "D") {
            item.classes = {EntryClasses::Fill, markEntriesOf(*result->original, matrix.pattern())};
        }
    }
    return outcome;
}

RunOutcome outcomeOf(const Matrix& matrix, SolveRequest request, const SolveResult& result) {
    Run run = runOf(RunKind::Solve, result.title(), request, result, {"solve"});
    noteSettings(run, request,
                 [](SolveRequest& some) { return parameters(some) + Parameters{storage_parameter(some)}; });
    run.tolerance = request.tolerance;
    run.history = result.history;
    run.iterations = result.iterations;
    run.residual = result.relative_residual;
    run.correctDigits = result.correct_digits;
    run.scaledResidual = result.least_squares_error ? std::nullopt : std::optional(result.scaled_residual);
    run.rhsName = result.rhs.describe();
    keepAnswer(run, matrix, result, request.rhs);
    return {run};
}

RunOutcome outcomeOf(const Matrix& matrix, RaceRequest request, const RaceResult& result,
                     const std::vector<std::string>& rhsFlags) {
    Run run = runOf(RunKind::Race, "Race", request, result, {"race"});
    noteSettings(run, request, [](RaceRequest& some) { return parameters(some); });
    if (request.with_petsc && result.run.device.ranks == 0) {
        append(run.command, {"--ranks", std::to_string(request.execution.rank_count())});
    }
    append(run.command, rhsFlags);
    run.rhsFlags = rhsFlags;
    run.rhsName = result.rhs.describe();
    run.race = std::make_shared<RaceResult>(result);
    if (result.winner) {
        keepAnswer(run, matrix, result.runs[*result.winner].result, request.rhs);
    }
    return {run};
}

} // namespace sparsescope::ui
