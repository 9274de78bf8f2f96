#include "ui/workspace/consistency.hpp"

#include "engine/analysis/comparison.hpp"
#include "engine/api/race.hpp"
#include "engine/core/text.hpp"

#include <set>

namespace sparsescope::ui {
namespace {

bool isWithin(Index i, Index size) {
    return i >= 0 && i < size;
}

bool isWithin(Position at, const Facts& facts) {
    return isWithin(at.row, facts.rows) && isWithin(at.column, facts.cols);
}

/// An empty list takes the first `count`.
bool picks(const Buffer<Index>& lines, Index count, Index among) {
    if (count > among || (!lines.empty() && std::ssize(lines) != count)) {
        return false;
    }
    std::vector<bool> taken(among);
    return std::ranges::all_of(lines,
                               [&](Index i) { return isWithin(i, among) && !taken[i] && (taken[i] = true); });
}

bool picks(const Renumbering& lines, const Facts& own, const Facts& whole) {
    return picks(lines.rows, own.rows, whole.rows) && picks(lines.cols, own.cols, whole.cols);
}

bool fitsParent(const MatrixItem& item, const MatrixItem* parent) {
    if (parent == nullptr) {
        return item.parent == noId && !item.storage && !item.preprocessing && !item.lines;
    }
    if (item.storage || parent->storage) {
        return !parent->storage;
    }
    const bool sameSize = item.facts.rows == parent->facts.rows && item.facts.cols == parent->facts.cols;
    if (item.preprocessing) {
        const SharedBuffer<Index>& given = item.preprocessing->permutation;
        const auto length = static_cast<Index>(given ? given->size() : 0);
        if (!sameSize || !item.lines || parent->preprocessing ||
            (given ? !picks(*given, length, length) : item.preprocessing->ordering == Ordering::file)) {
            return false;
        }
    }
    return !item.lines || picks(*item.lines, item.facts, parent->facts);
}

bool fitsItself(const MatrixItem& item) {
    const SharedBuffer<std::uint8_t>& classes = item.classes.ofEntry;
    const int highest = item.comparison ? static_cast<int>(Change::added) : 1;
    const auto isInside = [&](const ChangedEntry& entry) { return isWithin(entry.at, item.facts); };
    return (!classes || (std::ssize(*classes) == item.matrix.nnz() &&
                         std::ranges::all_of(*classes, [&](int some) { return some <= highest; }))) &&
           (!item.comparison || std::ranges::all_of(item.comparison->largest, isInside));
}

bool fits(const FactorResult& factors, const Facts& facts) {
    const auto isScale = [](const SharedBuffer<double>& scales, Index size) {
        return !scales || std::ssize(*scales) == size;
    };
    const auto isSquareFactor = [&](const NamedMatrix& part) {
        return part.matrix.rows() == facts.rows && part.matrix.cols() == facts.rows &&
               (part.name != "D" || part.matrix.nnz() == facts.rows);
    };
    return factors.rows == facts.rows && factors.cols == facts.cols && picks(factors.order, facts, facts) &&
           isScale(factors.scales.rows, facts.rows) && isScale(factors.scales.cols, facts.cols) &&
           (!factors.kind.needs_symmetry() || std::ranges::all_of(factors.parts, isSquareFactor));
}

bool fits(const RowResult& row, const Facts& facts) {
    return row.values.size() == facts.cols && std::ranges::all_of(row.similar, [&](const SimilarRow& other) {
               return isWithin(other.row, facts.rows);
           });
}

bool isWhole(const RaceResult& race) {
    return (!race.winner || *race.winner < race.runs.size()) &&
           std::ranges::none_of(race.runs, [](const RaceRun& run) { return run.curve.empty(); });
}

bool isWhole(const SurveyResult& survey) {
    return std::max(survey.recommended, static_cast<std::size_t>(Format::csr)) < survey.formats.size();
}

bool fits(const Run& run, const Facts& facts) {
    const bool hasAnswers =
        std::ranges::all_of(run.solutions, [&](const Vector& x) { return x.size() == facts.cols; }) &&
        std::ranges::all_of(run.rhs, [&](const Vector& b) { return b.size() == facts.rows; }) &&
        (run.solutions.empty() || run.residualVector.size() == facts.rows);
    return run.status && hasAnswers && (!run.order || picks(*run.order, facts, facts)) &&
           (!run.factors || fits(*run.factors, facts)) && (!run.row || fits(*run.row, facts)) &&
           (!run.race || isWhole(*run.race)) && (!run.survey || isWhole(*run.survey));
}

bool hasMarksInside(const Work& work, const Facts& facts) {
    const auto isInside = [](const IndexSet& set, Index size) { return set.empty() || set.back() < size; };
    return isInside(work.selection.rows, facts.rows) && isInside(work.selection.columns, facts.cols) &&
           (!work.cursor || isWithin(*work.cursor, facts));
}

} // namespace

void checkConsistency(const Work& work) {
    std::map<Id, const MatrixItem*> items{{noId, nullptr}};
    std::set<Id> ids{noId};
    for (const MatrixItem& item : work.matrices) {
        if (!ids.insert(item.id).second || !fitsParent(item, items[item.parent]) || !fitsItself(item)) {
            refuse("The matrix {} does not fit the rest of the workspace.", quote(item.name.toStdString()));
        }
        items[item.id] = &item;
    }
    for (const Run& run : work.runs) {
        if (!ids.insert(run.id).second || items[run.matrix] == nullptr ||
            !fits(run, items[run.matrix]->facts)) {
            refuse("The run {} does not fit its matrix.", quote(run.title.toStdString()));
        }
    }
    const MatrixItem* current = items[work.currentMatrix];
    if (!hasMarksInside(work, current != nullptr ? current->facts : Facts())) {
        refuse("The selection lies outside its matrix.");
    }
}

} // namespace sparsescope::ui
