#include "ui/jobs/workbench.hpp"

#include "engine/diagnosis/snippets.hpp"
#include "engine/operations/files.hpp"
#include "engine/storage/formats.hpp"

#include <QFileInfo>

namespace sparsescope::ui {

Workbench::Workbench() {
    m_engine.outlive_the_gpu();
    connect(
        &m_lane, &JobLane::busyChanged, this,
        [this] {
            if (!m_lane.isBusy() && m_engine.has_lost_the_gpu() && !std::exchange(m_toldOfLostGpu, true)) {
                findDevices();
            }
        },
        Qt::QueuedConnection);
}

void Workbench::findDevices() {
    m_lane.submit({tr("Looking for a GPU"), [this](const Monitor&) -> Job::Delivery {
                       return [this, list = m_engine.devices()] { emit devicesFound(list); };
                   }});
}

MatrixItem Workbench::examine(const Matrix& matrix, const Monitor& monitor) {
    return itemFor(matrix, m_engine.facts(matrix, monitor));
}

void Workbench::open(const QString& source, const ReadOptions& options) {
    const auto work = [this, source, options](const Monitor& monitor) -> Job::Delivery {
        try {
            return adopt(load_matrix(source.toStdString(), options, monitor), options, monitor);
        } catch (const AmbiguousInput&) {
            return [this, source] { emit needsOptions(source); };
        }
    };
    m_lane.submit({tr("Opening %1").arg(QFileInfo(source).fileName()), work});
}

void Workbench::openText(const QString& text) {
    m_lane.submit({tr("Pasting"), [this, text, name = tr("Pasted")](const Monitor& monitor) {
                       return adopt(load_text(text.toStdString(), name.toStdString(), monitor), {}, monitor);
                   }});
}

Job::Delivery Workbench::adopt(const LoadedMatrix& loaded, const ReadOptions& options,
                               const Monitor& monitor) {
    MatrixItem item = examine(loaded.matrix, monitor);
    item.name = toQt(loaded.name);
    item.origin = toQt(loaded.format);
    item.warnings = toQt(loaded.warnings);
    item.rhs.own = loaded.rhs ? Columns{*loaded.rhs} : Columns{};
    item.source = loaded.source;
    item.readingFlags = reading_flags(options);
    return [this, source = toQt(loaded.source), item] {
        m_document.selectMatrix(m_document.addMatrix(item));
        emit opened(source);
    };
}

void Workbench::closeMatrix() {
    if (const MatrixItem* item = m_document.currentMatrix()) {
        m_document.removeMatrix(item->id);
        m_lane.dropUnwanted();
        m_lane.submit({tr("Releasing memory"), [this](const Monitor&) -> Job::Delivery {
                           m_engine.prune();
                           return {};
                       }});
    }
}

void Workbench::survey(SurveyRequest request) {
    const MatrixItem* item = m_document.currentMatrix();
    if (item == nullptr) {
        return;
    }
    request.execution = m_execution;
    const Id id = m_document.original(item->id);
    const auto work = [this, request, id, matrix = item->matrix](const Monitor& monitor) -> Job::Delivery {
        return [this, id, result = survey_storage(m_engine, matrix, request, monitor)] {
            emit surveyed(id, result);
        };
    };
    // A forecast is only for the matrix that is showing.
    const auto wanted = [this, id] {
        const MatrixItem* shown = m_document.currentMatrix();
        return shown != nullptr && m_document.original(shown->id) == id;
    };
    m_lane.dropUnwanted();
    m_lane.submit({.title = request.bench ? tr("Timing the formats") : tr("Forecasting the formats"),
                   .work = work,
                   .wanted = wanted});
}

void Workbench::submitRun(Run run, const QString& activity,
                          const std::function<Job::Delivery(Id, const Monitor&)>& work) {
    const Id id = m_document.addRun(std::move(run));
    const auto extendHistory = [this, id](int first, const std::vector<Step>& steps) {
        m_document.changeRun(id, [&](Run& live) {
            live.history.resize(first);
            live.history.insert(live.history.end(), steps.begin(), steps.end());
        });
    };
    m_lane.submit({activity, [id, work](const Monitor& monitor) { return work(id, monitor); },
                   [this, id] { m_document.removeRun(id); }, extendHistory,
                   [this, id] { return m_document.run(id) != nullptr; }});
}

Id Workbench::adoptStorage(Id original, const Storage& storage) {
    const MatrixItem* parent = m_document.matrix(original);
    if (parent == nullptr) {
        return noId;
    }
    const QString title = toQt(storage_title(storage));
    const std::vector<MatrixItem>& items = m_document.matrices();
    const auto known = std::ranges::find_if(
        items, [&](const MatrixItem& item) { return item.parent == original && item.name == title; });
    MatrixItem item = *parent;
    item.parent = original;
    item.name = title;
    item.storage = storage;
    item.arrangement.reset();
    const Id id = known != items.end() ? known->id : m_document.addMatrix(std::move(item));
    if (const MatrixItem* shown = m_document.currentMatrix();
        shown != nullptr && m_document.original(shown->id) == original) {
        m_document.selectMatrix(id);
    }
    return id;
}

void Workbench::convert(const Storage& storage) {
    const MatrixItem* item = m_document.currentMatrix();
    if (item == nullptr) {
        return;
    }
    const Id original = m_document.original(item->id);
    const auto work = [this, original, matrix = item->matrix, request = ConvertRequest{storage, m_execution}](
                          Id run, const Monitor& monitor) -> Job::Delivery {
        return [this, original, run, result = sparsescope::convert(m_engine, matrix, request, monitor)] {
            const Id product = is_good(result.status) ? adoptStorage(original, result.format.storage) : noId;
            finishRun(run, "To " + storage_title(result.format.storage), result, product);
        };
    };
    submitRun({.matrix = original, .kind = RunKind::Convert, .title = tr("Convert")}, tr("Converting"), work);
}

void Workbench::findSimilarRows() {
    const MatrixItem* item = m_document.currentMatrix();
    const std::optional<Position> cursor = m_document.cursor();
    if (item == nullptr || !cursor) {
        return;
    }
    const auto work = [this, matrix = item->matrix, request = RowRequest{cursor->row, 4, m_execution}](
                          Id run, const Monitor& monitor) -> Job::Delivery {
        return [this, run,
                result = std::make_shared<RowResult>(inspect_row(m_engine, matrix, request, monitor))] {
            m_document.changeRun(run, [&](Run& finished) { finished.row = result; });
            finishRun(run, "Similar rows", *result, noId);
        };
    };
    submitRun({.matrix = item->id, .kind = RunKind::Row, .title = tr("Similar rows")},
              tr("Comparing the rows"), work);
}

void Workbench::withEngine(const QString& activity, const EngineWork<Job::Delivery>& work,
                           const std::function<bool()>& wanted) {
    m_lane.dropUnwanted();
    m_lane.submit({.title = activity,
                   .work = [this, work, execution = m_execution](
                               const Monitor& monitor) { return work(m_engine, execution, monitor); },
                   .wanted = wanted});
}

void Workbench::exportWithEngine(const QString& path, const EngineWork<QByteArray>& make) {
    submitExport(path,
                 [this, make, execution = m_execution](const std::string& file, const Monitor& monitor) {
                     write_bytes(file, make(m_engine, execution, monitor).toStdString());
                 });
}

void Workbench::submitExport(const QString& path,
                             const std::function<void(const std::string&, const Monitor&)>& write) {
    const auto work = [this, path, write](const Monitor& monitor) -> Job::Delivery {
        write(path.toStdString(), monitor);
        return [this, path] { emit exported(path); };
    };
    m_lane.submit(
        {.title = tr("Exporting %1").arg(QFileInfo(path).fileName()), .work = work, .savesData = true});
}

void Workbench::exportMatrix(Id id, const QString& path) {
    if (const MatrixItem* item = m_document.matrix(id)) {
        const WriteOptions options{.storage = item->storage.value_or(Storage{})};
        submitExport(path, [matrix = item->matrix, options](const std::string& file, const Monitor& monitor) {
            write_file(file, matrix, options, monitor);
        });
    }
}

void Workbench::exportArrays(Id id, const Storage& storage, const QString& path) {
    if (const MatrixItem* item = m_document.matrix(id)) {
        submitExport(path, [this, matrix = item->matrix, request = ConvertRequest{storage, m_execution}](
                               const std::string& file, const Monitor& monitor) {
            export_arrays(m_engine, matrix, request, file, monitor);
        });
    }
}

void Workbench::exportProduct(Id id, MultiplyRequest request, const QString& vectorsFile,
                              const QString& path) {
    const MatrixItem* item = m_document.matrix(id);
    if (item == nullptr) {
        return;
    }
    request.execution = m_execution;
    const auto work = [this, request, vectorsFile, path,
                       matrix = item->matrix](Id run, const Monitor& monitor) -> Job::Delivery {
        const Contents x = read_file(vectorsFile.toStdString(), {.wants_vector = true}, monitor);
        MultiplyRequest complete = request;
        complete.x = x.matrix;
        MultiplyResult result = multiply(m_engine, matrix, complete, monitor);
        result.run.notes.insert(result.run.notes.begin(), x.warnings.begin(), x.warnings.end());
        return [this, run, path, result] {
            finishRun(run, "Multiply", result, noId);
            if (is_good(result.status)) {
                submitExport(path, [y = result.y](const std::string& file, const Monitor& writing) {
                    write_file(file, y, {.dense = true}, writing);
                });
            }
        };
    };
    submitRun({.matrix = id, .kind = RunKind::Convert, .title = tr("Multiply")}, tr("Multiplying"), work);
}

void Workbench::exportSolutions(const Columns& solutions, const QString& path) {
    submitExport(path, [solutions](const std::string& file, const Monitor& monitor) {
        write_columns(file, solutions, monitor);
    });
}

void Workbench::exportOrder(const Permutation& order, Index size, const QString& path) {
    submitExport(path, [order, size](const std::string& file, const Monitor& monitor) {
        write_permutation(file, order, size, monitor);
    });
}

void Workbench::exportFactors(const std::shared_ptr<const FactorResult>& factors, const QString& folder) {
    const auto work = [this, factors, folder](const Monitor& monitor) -> Job::Delivery {
        return [this, folder, warnings = toQt(export_factors(*factors, folder.toStdString(), monitor))] {
            emit exported(folder, warnings);
        };
    };
    m_lane.submit({.title = tr("Exporting the factors"), .work = work, .savesData = true});
}

void Workbench::exportBytes(const QByteArray& bytes, const QString& path) {
    submitExport(
        path, [bytes](const std::string& file, const Monitor&) { write_bytes(file, bytes.toStdString()); });
}

} // namespace sparsescope::ui
