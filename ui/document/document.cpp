#include "ui/document/document.hpp"

#include <set>

namespace sparsescope::ui {
namespace {

template <class Items>
auto* findById(Items& items, Id id) {
    const auto found = std::ranges::find_if(items, [id](const auto& item) { return item.id == id; });
    return found == items.end() ? nullptr : &*found;
}

} // namespace

const MatrixItem* Document::matrix(Id id) const {
    return findById(m_matrices, id);
}

const Run* Document::run(Id id) const {
    return findById(m_runs, id);
}

const Run* Document::relevantRun(RunKind kind) const {
    const Run* relevant = nullptr;
    for (const Run& candidate : m_runs) {
        // A factor keeps the run that made it in view.
        const bool made =
            kind == RunKind::Factor && currentMatrix() != nullptr && currentMatrix()->madeBy == candidate.id;
        if (candidate.kind == kind && (made || original(candidate.matrix) == original(m_currentMatrix))) {
            relevant = &candidate;
            if (candidate.id == m_currentRun) {
                break;
            }
        }
    }
    return relevant;
}

const Run* Document::solvedRun() const {
    const Run* found = nullptr;
    for (const Run& candidate : m_runs) {
        if (!candidate.solutions.empty() && source(candidate.matrix) == source() &&
            (found == nullptr || found->id != m_currentRun)) {
            found = &candidate;
        }
    }
    return found;
}

Id Document::original(Id matrixId) const {
    const MatrixItem* item = matrix(matrixId);
    return item != nullptr && item->storage ? item->parent : matrixId;
}

const MatrixItem* Document::source(std::optional<Id> matrixId) const {
    const MatrixItem* item = matrix(original(matrixId.value_or(m_currentMatrix)));
    return item != nullptr && item->preprocessing ? matrix(item->parent) : item;
}

QString Document::fullName(Id matrixId) const {
    QStringList names;
    for (const MatrixItem* item = matrix(matrixId); item != nullptr; item = matrix(item->parent)) {
        names.prepend(item->name);
    }
    return names.join(nameSeparator);
}

Naming Document::naming(std::optional<Id> matrixId) const {
    const MatrixItem* item = matrix(original(matrixId.value_or(m_currentMatrix)));
    if (item == nullptr || item->naming || !item->lines) {
        return item != nullptr ? item->naming.value_or(Naming()) : Naming();
    }
    if (m_lastNaming.first != item->id) {
        m_lastNaming = {item->id, naming(item->parent).renumbered(item->lines->rows, item->lines->cols)};
    }
    return m_lastNaming.second;
}

bool Document::lacksEntries(Id matrixId) const {
    return matrix(matrixId) != nullptr && source(matrixId)->missing;
}

Work Document::work() const {
    Work work{m_matrices, m_runs, m_notes, m_currentMatrix, m_currentRun, m_selection, m_cursor};
    std::erase_if(work.runs, [](const Run& some) { return !some.status; });
    return work;
}

void Document::add(Work work, std::map<Id, Id> known) {
    known[noId] = noId;
    std::erase_if(work.matrices, [&](const MatrixItem& item) { return known.contains(item.id); });
    const auto renumber = [&](std::initializer_list<Id*> ids) {
        for (Id* id : ids) {
            *id = known.contains(*id) ? known[*id] : known[*id] = ++m_lastId;
        }
    };
    emit runsAboutToChange();
    for (MatrixItem& item : work.matrices) {
        renumber({&item.id, &item.parent, &item.madeBy, &item.sketch});
        m_matrices.push_back(item);
    }
    for (Run& some : work.runs) {
        renumber({&some.id, &some.matrix, &some.product});
        m_runs.push_back(some);
    }
    renumber({&work.currentMatrix, &work.currentRun});
    emit runsChanged();
    emit matricesChanged();
    setNotes(m_notes.isEmpty() || work.notes.isEmpty() ? m_notes + work.notes
                                                       : m_notes + QStringLiteral("\n\n") + work.notes);
    if (work.currentMatrix != noId) {
        selectRun(run(work.currentRun) != nullptr ? work.currentRun : noId);
        selectMatrix(work.currentMatrix);
        m_cursor = work.cursor;
        select(work.selection);
    }
    touch();
}

void Document::setNotes(const QString& notes) {
    if (std::exchange(m_notes, notes) != notes) {
        touch();
        emit notesChanged();
    }
}

void Document::touch() {
    ++m_revision;
    emit edited();
}

void Document::restoreMatrix(const MatrixItem& found) {
    selectMatrix(noId); // The views take a matrix's entries when it is selected.
    for (MatrixItem& item : m_matrices) {
        if (item.id == found.id) {
            item = found;
        } else if (item.parent == found.id && item.storage) {
            item = storedForm(found, item);
        }
    }
    emit matricesChanged();
    selectMatrix(found.id);
    touch();
}

Id Document::addChild(MatrixItem item) {
    const auto same = std::ranges::find_if(m_matrices, [&](const MatrixItem& other) {
        return other.parent == item.parent && other.name == item.name && other.madeBy == item.madeBy &&
               other.matrix.values().identity() == item.matrix.values().identity();
    });
    return same != m_matrices.end() ? same->id : addMatrix(std::move(item));
}

Id Document::finishRun(Id id, RunOutcome outcome) {
    if (run(id) == nullptr) {
        return noId;
    }
    Run& finished = outcome.run;
    finished.id = id;
    finished.matrix = run(id)->matrix;
    for (MatrixItem& item : outcome.made) {
        item.parent = original(finished.matrix);
        item.madeBy = finished.kind == RunKind::Factor ? id : noId;
        const Id added = addChild(item.storage ? storedForm(*matrix(item.parent), item) : item);
        finished.product = finished.product == noId ? added : finished.product;
    }
    if (finished.kind == RunKind::Reorder) {
        finished.matrix = finished.product;
    }
    changeRun(id, [&](Run& live) { live = finished; });
    touch();
    return finished.product;
}

void Document::changeMatrix(Id id, const std::function<void(MatrixItem&)>& change) {
    if (MatrixItem* found = findById(m_matrices, id)) {
        change(*found);
        emit matrixChanged(id);
    }
}

void Document::setNaming(Id id, const Naming& naming) {
    if (MatrixItem* found = findById(m_matrices, id)) {
        found->naming = naming;
        m_lastNaming = {};
        touch();
        emit namingChanged();
    }
}

Id Document::addMatrix(MatrixItem item) {
    if (item.parent != noId && matrix(item.parent) == nullptr) {
        return noId;
    }
    const Id id = item.id = ++m_lastId;
    m_matrices.push_back(std::move(item));
    touch();
    emit matricesChanged();
    return id;
}

void Document::removeMatrix(Id id) {
    const MatrixItem* item = matrix(id);
    if (item == nullptr) {
        return;
    }
    const Id parent = item->parent;
    std::set<Id> doomed{id};
    for (const MatrixItem& other : m_matrices) { // A parent comes before its children.
        if (doomed.contains(other.parent)) {
            doomed.insert(other.id);
        }
    }
    emit runsAboutToChange();
    std::erase_if(m_runs, [&](const Run& run) { return doomed.contains(run.matrix); });
    std::erase_if(m_matrices, [&](const MatrixItem& other) { return doomed.contains(other.id); });
    emit runsChanged();
    emit matricesChanged();
    touch();
    if (doomed.contains(m_currentMatrix)) {
        selectMatrix(parent != noId || m_matrices.empty() ? parent : m_matrices.front().id);
    }
}

QString Document::unusedName(const QString& name) const {
    QString unused = name;
    for (int number = 2; std::ranges::count(matrices(), unused, &MatrixItem::name) > 0; ++number) {
        unused = QStringLiteral("%1 (%2)").arg(name, QString::number(number));
    }
    return unused;
}

void Document::selectMatrix(Id id) {
    if (id == m_currentMatrix || (id != noId && matrix(id) == nullptr)) {
        return;
    }
    if (original(id) != original(m_currentMatrix) || id == noId) {
        m_selection = {};
        m_cursor.reset();
    }
    m_currentMatrix = id;
    emit currentMatrixChanged();
    if (const Run* shown = currentRun(); shown == nullptr || original(shown->matrix) != original(id)) {
        const auto latest = std::find_if(m_runs.rbegin(), m_runs.rend(), [&](const Run& other) {
            return original(other.matrix) == original(id);
        });
        selectRun(latest == m_runs.rend() ? noId : latest->id);
    }
}

void Document::select(const Selection& selection) {
    m_selection = selection;
    emit selectionChanged();
    emit marksChanged();
}

void Document::setCursor(Position cursor) {
    m_cursor = cursor;
    emit marksChanged();
}

void Document::reveal(Position entry) {
    const MatrixItem* item = currentMatrix();
    if (item != nullptr && entry.row < item->facts.rows && entry.column >= 0 &&
        entry.column < item->facts.cols) {
        setCursor(entry);
        emit revealed(entry);
    }
}

void Document::revealRow(Index row) {
    const Pattern& pattern = currentMatrix()->matrix.pattern();
    const bool atDiagonal = pattern.row_length(row) == 0 || pattern.find(row, row) != Pattern::absent;
    const Index nearest = std::min(pattern.lower_bound(row, row), pattern.row_start[row + 1] - 1);
    constexpr Index inView = 4;
    reveal({row, atDiagonal || std::abs(pattern.columns[nearest] - row) <= inView
                     ? std::min(row, pattern.cols - 1)
                     : pattern.columns[nearest]});
}

Id Document::addRun(Run run) {
    const Id id = run.id = ++m_lastId;
    emit runsAboutToChange();
    m_runs.push_back(std::move(run));
    emit runsChanged();
    selectRun(id);
    return id;
}

void Document::changeRun(Id id, const std::function<void(Run&)>& change) {
    if (Run* found = findById(m_runs, id)) {
        change(*found);
        emit runChanged(id);
    }
}

void Document::removeRun(Id id) {
    emit runsAboutToChange();
    std::erase_if(m_runs, [id](const Run& run) { return run.id == id; });
    emit runsChanged();
    if (id == m_currentRun) {
        selectRun(m_runs.empty() ? noId : m_runs.back().id);
    }
}

void Document::selectRun(Id id) {
    if (id != m_currentRun) {
        m_currentRun = id;
        emit currentRunChanged();
    }
}

} // namespace sparsescope::ui
