#include "ui/document/matrix_item.hpp"

#include "engine/diagnosis/summary.hpp"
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
    item.arrangement.reset();
    return item;
}

Summary factsOf(const MatrixItem& item) {
    const Insight& insight = item.insight;
    Summary facts = insight.spectrum ? summarise(*insight.spectrum) : Summary();
    Summary basic = summarise(item.facts);
    basic.resize(item.missing ? 1 : basic.size());
    for (const Summary& more :
         {basic, insight.diagnosis ? summarise(insight.diagnosis->profile, item.facts) : Summary()}) {
        facts.insert(facts.end(), more.begin(), more.end());
    }
    return facts;
}

std::vector<std::string> rhsFlagsFor(const MatrixItem& item) {
    if (!item.rhs.file.isEmpty()) {
        return {"--rhs", item.rhs.file.toStdString()};
    }
    return item.rhs.own.empty() || !item.source.empty() ? std::vector<std::string>()
                                                        : std::vector<std::string>{"--rhs", "b.mtx"};
}

QString describeMissing(const MatrixItem& item) {
    return QObject::tr("The file %1 is gone or has changed. Open it as it was, wherever it is now, to bring "
                       "the entries back.")
        .arg(item.name);
}

} // namespace sparsescope::ui
