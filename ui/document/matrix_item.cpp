#include "ui/document/matrix_item.hpp"

#include "engine/io/right_hand_sides.hpp"
#include "engine/present/diagnosis_summary.hpp"
#include <QObject>

namespace sparsescope::ui {

MatrixItem itemFor(const Matrix& matrix, const Facts& facts) {
    constexpr int histogramBars = 48;
    return {.matrix = matrix,
            .facts = facts,
            .rowLengths = row_length_histogram(matrix.pattern(), histogramBars)};
}

MatrixItem storedForm(const MatrixItem& parent, const MatrixItem& form) {
    MatrixItem item = parent;
    item.id = form.id;
    item.parent = parent.id;
    item.name = form.name;
    item.storage = form.storage;
    item.preprocessing.reset();
    return item;
}

Summary factsOf(const MatrixItem& item) {
    const Analysis& analysis = item.analysis;
    Summary facts = analysis.spectrum ? summarise(*analysis.spectrum) : Summary();
    Summary basic = summarise(item.facts);
    basic.resize(item.missing ? 1 : basic.size());
    for (const Summary& more :
         {basic, analysis.diagnosis ? summarise(analysis.diagnosis->profile, item.facts) : Summary()}) {
        facts.insert(facts.end(), more.begin(), more.end());
    }
    return facts;
}

std::vector<std::string> rhsFlagsFor(const MatrixItem& item) {
    const RightHandSide& rhs = item.rhs;
    if (rhs.madeUp) {
        return {"--rhs", "ones"};
    }
    if (rhs.isChosen()) {
        return rhs.chosen.variable.empty() ? std::vector<std::string>{"--rhs", rhs.chosen.file}
                                           : std::vector<std::string>{"--rhs", rhs.chosen.file,
                                                                      "--rhs-variable", rhs.chosen.variable};
    }
    return rhs.own.columns.empty() || !item.source.empty() ? std::vector<std::string>()
                                                           : std::vector<std::string>{"--rhs", "b.mtx"};
}

std::string rhsNameFor(const MatrixItem& item) {
    const RightHandSide& rhs = item.rhs;
    return !rhs.exists()          ? ""
           : rhs.isChosen()       ? name_of(rhs.chosen)
           : rhs.own.name.empty() ? "its own"
                                  : rhs.own.name;
}

QString describeMissing(const MatrixItem& item) {
    return QObject::tr("The file %1 is gone or has changed. Open it as it was, wherever it is now, to bring "
                       "the entries back.")
        .arg(item.name);
}

} // namespace sparsescope::ui
