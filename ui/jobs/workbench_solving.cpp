#include "engine/api/files.hpp"
#include "engine/petsc/cluster_export.hpp"
#include "engine/present/diagnosis_summary.hpp"
#include "ui/document/outcomes.hpp"
#include "ui/jobs/job_inputs.hpp"
#include "ui/jobs/workbench.hpp"

// The workbench's jobs that reorder, factor, solve and race.
namespace sparsescope::ui {
namespace {

ReorderRequest withPermutation(ReorderRequest request, const QString& file, const Monitor& monitor) {
    if (!file.isEmpty()) {
        request.preprocessing.permutation = load_permutation(file.toStdString(), monitor);
    }
    return request;
}

/// The window keeps an order of the user's own, and not the name of its file.
std::string orderFileFor(const Preprocessing& preprocessing) {
    return preprocessing.permutation ? "order.mtx" : "";
}

SolveRequest withVectors(SolveRequest request, const MatrixItem& system, const std::string& guessFile,
                         Warnings& warnings, const Monitor& monitor) {
    request.rhs = readRightHandSides(system, warnings, monitor);
    request.rhs_name = rhsNameFor(system);
    if (!guessFile.empty()) {
        request.guess = read_columns(guessFile, system.matrix.cols(), warnings, {}, {}, monitor);
    }
    return request;
}

} // namespace

Execution Workbench::solvingExecution() const {
    Execution execution = m_execution;
    execution.device = m_onRanks ? Device::mpi : execution.device;
    return execution;
}

void Workbench::chooseRanks(bool chosen, std::optional<int> ranks) {
    m_onRanks = chosen;
    m_execution.ranks = ranks;
    emit ranksChanged();
}

SolveRequest Workbench::inContext(SolveRequest request) const {
    request.execution = solvingExecution();
    request.cluster = m_cluster;
    request.storage = m_document.currentMatrix()->storage;
    request.preprocessing = inherit(request.preprocessing);
    request.watches_truth = true;
    return request;
}

Preprocessing Workbench::inherit(Preprocessing preprocessing) const {
    const MatrixItem* item = m_document.matrix(m_document.original(m_document.currentMatrix()->id));
    if (item->preprocessing && preprocessing.ordering == Ordering::automatic) {
        preprocessing.ordering = item->preprocessing->ordering;
        preprocessing.permutation = item->preprocessing->permutation;
    }
    if (item->preprocessing && preprocessing.scaling == Scaling::none) {
        preprocessing.scaling = item->preprocessing->scaling;
    }
    return preprocessing;
}

void Workbench::compareOrderings(const QString& permutationFile, int thumbnailBins) {
    const MatrixItem* item = m_document.source();
    if (item == nullptr || item->missing) {
        return;
    }
    const ReorderRequest request{.execution = m_execution, .thumbnail = thumbnailBins};
    const auto work = [this, request, permutationFile, id = item->id,
                       matrix = item->matrix](const Monitor& monitor) -> Job::Delivery {
        const auto reports =
            compare_orderings(m_engine, matrix, withPermutation(request, permutationFile, monitor), monitor);
        return [this, id, reports] { emit compared(id, reports); };
    };
    const auto wanted = [this, id = item->id] {
        return m_document.source() != nullptr && m_document.source()->id == id;
    };
    m_lane.submit({.title = tr("Comparing the orderings"), .work = work, .wanted = wanted});
}

void Workbench::reorder(const Preprocessing& preprocessing, const QString& permutationFile) {
    const auto preprocess = [preprocessing, permutationFile](const Monitor& monitor) {
        return withPermutation({preprocessing}, permutationFile, monitor).preprocessing;
    };
    submitReorder(preprocess, {}, permutationFile);
}

void Workbench::submitReorder(const std::function<Preprocessing(const Monitor&)>& preprocess,
                              const QString& name, const QString& permutationFile) {
    const MatrixItem* source = m_document.source();
    if (source == nullptr) {
        return;
    }
    const auto work = [this, preprocess, name, permutationFile, execution = m_execution,
                       matrix = source->matrix](Id, const Monitor& monitor) {
        const ReorderResult result =
            sparsescope::reorder(m_engine, matrix, {preprocess(monitor), execution}, monitor);
        RunOutcome outcome = outcomeOf(result);
        if (!name.isEmpty()) {
            outcome.made.front().name = name;
        }
        return outcome.with("--permutation", result.preprocessing.ordering == Ordering::file
                                                 ? permutationFile.toStdString()
                                                 : std::string());
    };
    submitRun({.matrix = source->id, .kind = RunKind::Reorder, .title = tr("Reorder")}, tr("Reordering"),
              work);
}

void Workbench::formGram(bool unconjugated) {
    if (const MatrixItem* item = m_document.plainMatrix()) {
        submitRun({.matrix = item->id, .kind = RunKind::Convert, .title = tr("Gram matrix")},
                  tr("Multiplying"),
                  [this, request = GramRequest{unconjugated, m_execution},
                   matrix = item->matrix](Id, const Monitor& monitor) {
                      return outcomeOf(request, gram_matrix(m_engine, matrix, request, monitor), monitor);
                  });
    }
}

void Workbench::factor(FactorRequest request) {
    const MatrixItem* source = m_document.source();
    if (source == nullptr) {
        return;
    }
    request.execution = m_execution;
    request.preprocessing = inherit(request.preprocessing);
    const auto work = [this, request, matrix = source->matrix](Id, const Monitor& monitor) {
        const auto result =
            std::make_shared<FactorResult>(sparsescope::factor(m_engine, matrix, request, monitor));
        return outcomeOf(request, result, monitor).with("--permutation", orderFileFor(request.preprocessing));
    };
    submitRun({.matrix = m_document.plainMatrix()->id, .kind = RunKind::Factor, .title = tr("Factor")},
              tr("Factoring"), work);
}

void Workbench::solve(SolveRequest request, const QString& guessFile) {
    const MatrixItem* item = m_document.currentMatrix();
    if (item == nullptr) {
        return;
    }
    request = inContext(request);
    const auto work = [this, request, guess = guessFile.toStdString(),
                       system = *m_document.source()](Id, const Monitor& monitor) {
        Warnings warnings;
        const SolveRequest complete = withVectors(request, system, guess, warnings, monitor);
        SolveResult result = sparsescope::solve(m_engine, system.matrix, complete, monitor);
        result.run.notes.insert(result.run.notes.begin(), warnings.begin(), warnings.end());
        return outcomeOf(system.matrix, complete, result)
            .with(rhsFlagsFor(system))
            .with("--guess", guess)
            .with("--permutation", orderFileFor(request.preprocessing));
    };
    submitRun(
        {.matrix = item->id, .kind = RunKind::Solve, .title = tr("Solve"), .tolerance = request.tolerance},
        tr("Solving"), work);
}

void Workbench::exportForCluster(const SolveRequest& request, const QString& guessFile,
                                 const QString& folder) {
    const QString activity = tr("Exporting for a cluster");
    if (m_document.currentMatrix() == nullptr || refusesFor(m_document.currentMatrix()->id, activity)) {
        return;
    }
    const auto work = [this, folder, settings = inContext(request), guess = guessFile.toStdString(),
                       system = *m_document.source()](const Monitor& monitor) -> Job::Delivery {
        Warnings warnings;
        const SolveRequest complete = withVectors(settings, system, guess, warnings, monitor);
        const QStringList notes =
            toQt(export_for_cluster(m_engine, system.matrix, complete, folder.toStdString(), monitor));
        return [this, folder, all = toQt(warnings) + notes] { emit exported(folder, all); };
    };
    m_lane.submit({.title = activity, .work = work, .savesData = true});
}

void Workbench::race(RaceRequest request) {
    const MatrixItem* source = m_document.source();
    if (source == nullptr) {
        return;
    }
    request.execution = solvingExecution();
    request.cluster = m_cluster;
    const auto work = [this, request, system = *source](Id run, const Monitor& monitor) {
        RaceRequest complete = request;
        Warnings warnings;
        complete.rhs = readRightHandSides(system, warnings, monitor);
        complete.rhs_name = rhsNameFor(system);
        complete.on_run = [this, run](const RaceResult& standings) {
            m_lane.post([this, run, copy = std::make_shared<RaceResult>(standings)] {
                m_document.changeRun(run, [&](Run& live) { live.race = copy; });
            });
        };
        RaceResult result = sparsescope::race(m_engine, system.matrix, complete, monitor);
        result.run.notes.insert(result.run.notes.begin(), warnings.begin(), warnings.end());
        return outcomeOf(system.matrix, complete, result, rhsFlagsFor(system));
    };
    m_document.selectMatrix(source->id);
    submitRun(
        {.matrix = source->id, .kind = RunKind::Race, .title = tr("Race"), .rhsFlags = rhsFlagsFor(*source)},
        tr("Racing"), work);
}

} // namespace sparsescope::ui
