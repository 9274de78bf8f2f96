#include "engine/diagnosis/summary.hpp"
#include "engine/operations/files.hpp"
#include "ui/jobs/job_inputs.hpp"
#include "ui/jobs/workbench.hpp"

// The workbench's jobs that reorder, factor, solve and race.
namespace sparsescope::ui {
namespace {

ReorderRequest withPermutation(ReorderRequest request, const QString& file, const Monitor& monitor) {
    if (!file.isEmpty()) {
        request.arrangement.permutation = load_permutation(file.toStdString(), monitor);
    }
    return request;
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

Vector firstResidual(const Matrix& matrix, const SolveResult& result, const Columns& rhs) {
    return judge(matrix, result.answers.front().solution, rhs.empty() ? default_rhs(matrix) : rhs.front())
        .residual;
}

} // namespace

Arrangement Workbench::inherit(Arrangement arrangement) const {
    const MatrixItem* item = m_document.matrix(m_document.original(m_document.currentMatrix()->id));
    if (item->arrangement && arrangement.ordering == Ordering::automatic) {
        arrangement.ordering = item->arrangement->ordering;
        arrangement.permutation = item->arrangement->permutation;
    }
    if (item->arrangement && arrangement.scaling == Scaling::none) {
        arrangement.scaling = item->arrangement->scaling;
    }
    return arrangement;
}

Id Workbench::addChild(MatrixItem item) {
    const std::vector<MatrixItem>& items = m_document.matrices();
    const auto same = std::ranges::find_if(items, [&](const MatrixItem& other) {
        return other.parent == item.parent &&
               other.matrix.values().identity() == item.matrix.values().identity() && other.name == item.name;
    });
    return same != items.end() ? same->id : m_document.addMatrix(std::move(item));
}

void Workbench::compareOrderings(const QString& permutationFile, int thumbnailBins) {
    const MatrixItem* item = m_document.source();
    if (item == nullptr) {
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

void Workbench::reorder(const Arrangement& arrangement, const QString& permutationFile) {
    submitReorder([arrangement, permutationFile](const Monitor& monitor) {
        return withPermutation({arrangement}, permutationFile, monitor).arrangement;
    });
}

void Workbench::submitReorder(const std::function<Arrangement(const Monitor&)>& arrange,
                              const QString& name) {
    const MatrixItem* source = m_document.source();
    if (source == nullptr) {
        return;
    }
    const auto work = [this, arrange, name, execution = m_execution, parent = source->id,
                       matrix = source->matrix](Id run, const Monitor& monitor) -> Job::Delivery {
        const ReorderResult result =
            sparsescope::reorder(m_engine, matrix, {arrange(monitor), execution}, monitor);
        MatrixItem item = examine(result.arranged.matrix, monitor);
        const std::string title = result.arrangement.title().empty() ? "Natural" : result.arrangement.title();
        item.parent = parent;
        item.name = name.isEmpty() ? toQt(title) : name;
        item.origin = tr("Rearranged. Solves give x in the parent's numbering and scale.");
        item.lines = result.arranged.order;
        item.arrangement = result.arrangement;
        return [this, run, result, item] {
            const bool shown = m_document.source() != nullptr && m_document.source()->id == item.parent;
            const Id id = addChild(item);
            m_document.changeRun(run, [&](Run& finished) {
                finished.matrix = id;
                finished.order = result.arranged.order;
            });
            finishRun(run, "Reorder", result, id);
            if (shown) {
                m_document.selectMatrix(id);
            }
        };
    };
    submitRun({.matrix = source->id, .kind = RunKind::Reorder, .title = tr("Reorder")}, tr("Reordering"),
              work);
}

void Workbench::formGram(bool unconjugated) {
    const MatrixItem* shown = m_document.currentMatrix();
    if (shown == nullptr) {
        return;
    }
    const Id parent = m_document.original(shown->id);
    const auto work = [this, parent, request = GramRequest{unconjugated, m_execution},
                       matrix = shown->matrix](Id run, const Monitor& monitor) -> Job::Delivery {
        const GramResult result = gram_matrix(m_engine, matrix, request, monitor);
        MatrixItem item = examine(result.gram, monitor);
        item.parent = parent;
        item.name = request.unconjugated ? QStringLiteral("AᵀA") : QStringLiteral("A'A");
        item.origin = tr("Multiplied on the %1").arg(toQt(describe_execution(result.run)));
        return [this, run, result, item] {
            const Id id = is_good(result.status) ? m_document.addMatrix(item) : noId;
            finishRun(run, "Gram matrix", result, id);
            if (id != noId) {
                m_document.selectMatrix(id);
            }
        };
    };
    submitRun({.matrix = parent, .kind = RunKind::Convert, .title = tr("Gram matrix")}, tr("Multiplying"),
              work);
}

std::vector<MatrixItem> Workbench::examineFactors(const FactorResult& result, const Monitor& monitor) {
    std::vector<MatrixItem> items;
    for (const auto& [name, matrix] : result.parts) {
        MatrixItem& item = items.emplace_back(examine(matrix, monitor));
        item.name = (result.symbolic ? tr("%1 of %2, pattern") : tr("%1 of %2"))
                        .arg(toQt(name), toQt(result.title()));
        item.origin = tr("Factored on the %1. Order: %2")
                          .arg(toQt(describe_execution(result.run)), toQt(result.ordering));
        item.warnings = toQt(result.run.notes);
        if (!is_least_squares(result.kind.method) && name != "D") {
            item.classes = {EntryClasses::Fill, markEntriesOf(*result.original, matrix.pattern())};
        }
    }
    return items;
}

void Workbench::factor(FactorRequest request) {
    const MatrixItem* source = m_document.source();
    if (source == nullptr) {
        return;
    }
    request.execution = m_execution;
    request.arrangement = inherit(request.arrangement);
    const Id parent = m_document.original(m_document.currentMatrix()->id);
    const auto work = [this, parent, request,
                       matrix = source->matrix](Id run, const Monitor& monitor) -> Job::Delivery {
        const auto result =
            std::make_shared<FactorResult>(sparsescope::factor(m_engine, matrix, request, monitor));
        if (result->parts.empty() && result->nnz > 0) {
            result->run.add_note("The factors are too large to draw. They are kept for solves, and the "
                                 "command line can export them.");
        }
        return [this, run, parent, result, items = examineFactors(*result, monitor)] {
            Id first = noId;
            for (MatrixItem item : items) {
                item.parent = parent;
                item.madeBy = run;
                const Id id = m_document.addMatrix(std::move(item));
                first = first == noId ? id : first;
            }
            m_document.changeRun(run,
                                 [&](Run& finished) { finished.factors = items.empty() ? nullptr : result; });
            finishRun(run, result->title(), *result, first);
        };
    };
    submitRun({.matrix = parent, .kind = RunKind::Factor, .title = tr("Factor")}, tr("Factoring"), work);
}

void Workbench::solve(SolveRequest request, const QString& guessFile) {
    const MatrixItem* item = m_document.currentMatrix();
    if (item == nullptr) {
        return;
    }
    request.execution = m_execution;
    request.storage = item->storage;

    request.arrangement = inherit(request.arrangement);
    request.watches_truth = true;
    const auto work = [this, request, guessFile, rhs = m_document.source()->rhs,
                       matrix = m_document.source()->matrix](Id run,
                                                             const Monitor& monitor) -> Job::Delivery {
        SolveRequest complete = request;
        Warnings warnings;
        complete.rhs = readRightHandSides(rhs, matrix.rows(), warnings, monitor);
        if (!guessFile.isEmpty()) {
            complete.guess = read_columns(guessFile.toStdString(), {}, matrix.cols(), {}, warnings, monitor);
        }
        SolveResult result = sparsescope::solve(m_engine, matrix, complete, monitor);
        result.run.notes.insert(result.run.notes.begin(), warnings.begin(), warnings.end());
        return [this, run, result, residual = firstResidual(matrix, result, complete.rhs)] {
            m_document.changeRun(run, [&](Run& finished) {
                finished.residualVector = residual;
                finished.history = result.history;
                finished.iterations = result.iterations;
                finished.residual = result.relative_residual;
                finished.solutions = result.solutions();
            });
            finishRun(run, result.recipe.title(), result, noId);
        };
    };
    submitRun(
        {.matrix = item->id, .kind = RunKind::Solve, .title = tr("Solve"), .tolerance = request.tolerance},
        tr("Solving"), work);
}

void Workbench::race(RaceRequest request) {
    const MatrixItem* source = m_document.source();
    if (source == nullptr) {
        return;
    }
    request.execution = m_execution;
    const auto work = [this, request, rhs = source->rhs,
                       matrix = source->matrix](Id run, const Monitor& monitor) -> Job::Delivery {
        const auto publish = [this, run](const RaceResult& standings) {
            return [this, run, copy = std::make_shared<RaceResult>(standings)] {
                m_document.changeRun(run, [&](Run& live) { live.race = copy; });
            };
        };
        RaceRequest complete = request;
        Warnings warnings;
        complete.rhs = readRightHandSides(rhs, matrix.rows(), warnings, monitor);
        complete.on_run = [this, publish](const RaceResult& standings) {
            QMetaObject::invokeMethod(this, publish(standings), Qt::QueuedConnection);
        };
        RaceResult result = sparsescope::race(m_engine, matrix, complete, monitor);
        result.run.notes.insert(result.run.notes.begin(), warnings.begin(), warnings.end());
        const SolveResult* best = result.winner ? &result.runs[*result.winner].result : nullptr;
        return [this, run, result, last = publish(result),
                solutions = best != nullptr ? best->solutions() : Columns(),
                residual = best != nullptr ? firstResidual(matrix, *best, complete.rhs) : Vector()] {
            last();
            m_document.changeRun(run, [&](Run& finished) {
                std::tie(finished.solutions, finished.residualVector) = std::tie(solutions, residual);
            });
            finishRun(run, "Race", result, noId);
        };
    };
    m_document.selectMatrix(source->id);
    submitRun({.matrix = source->id, .kind = RunKind::Race, .title = tr("Race"), .rhsFile = source->rhs.file},
              tr("Racing"), work);
}

} // namespace sparsescope::ui
