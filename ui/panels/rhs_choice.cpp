#include "ui/panels/rhs_choice.hpp"

#include "engine/io/right_hand_sides.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/panels/file_dialogs.hpp"

#include <QFileInfo>

namespace sparsescope::ui {

RhsChoice::RhsChoice(Document& document) : m_document(document) {
    setObjectName("rhs");
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setToolTip(tr("The b of A x = b, or many as the columns of a file. A made-up b is A × ones, or A times "
                  "another vector if the rows sum to zero."));
    connect(&document, &Document::currentMatrixChanged, this, &RhsChoice::follow);
    connect(&document, &Document::matrixChanged, this, &RhsChoice::follow);
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (index < std::ssize(m_options)) {
            choose(Option(m_options[index]));
            return;
        }
        follow(); // In case the user backs out.
        askForFile(this, tr("Open a right-hand side"),
                   [this](const QString& file) { choose({{file.toStdString()}}); });
    });
    follow();
}

void RhsChoice::choose(const Option& option) {
    if (const MatrixItem* item = m_document.source()) {
        m_document.changeMatrix(item->id, [&](MatrixItem& system) {
            RightHandSide& rhs = system.rhs;
            // A workspace's copy is used for as long as its file is gone.
            const QFileInfo file(toQt(option.place.file));
            if (option.place == rhs.kept_from && file.isAbsolute() && file.exists()) {
                rhs.kept_from = {};
            }
            rhs.chosen = option.place;
            rhs.made_up = option.madeUp;
            system.analysis = {.spectrum = system.analysis.spectrum};
        });
        m_document.touch();
    }
}

void RhsChoice::follow() {
    const RightHandSide rhs = m_document.source() != nullptr ? m_document.source()->rhs : RightHandSide();
    const bool hasOwn = !rhs.own.columns.empty() || !rhs.own.doubt.empty();
    const QString madeUp = tr("Made up: A × ones");
    m_lastFile = rhs.is_chosen() && rhs.chosen.variable.empty() ? rhs.chosen : m_lastFile;
    std::vector<VectorPlace> places = rhs.own.choices;
    for (const VectorPlace& place : {rhs.chosen, m_lastFile}) {
        if (!place.file.empty() && std::ranges::count(places, place) == 0) {
            places.push_back(place);
        }
    }
    QStringList titles{!hasOwn                  ? madeUp
                       : !rhs.own.doubt.empty() ? tr("Choose one…")
                       : rhs.own.name.empty()   ? tr("Its own")
                                                : toQt(rhs.own.name)};
    m_options = {{}};
    for (const VectorPlace& place : places) {
        titles << toQt(name_of(place));
        m_options.push_back({place});
    }
    if (hasOwn) {
        titles << madeUp;
        m_options.push_back({.madeUp = true});
    }
    titles << tr("From a file…");
    if (titles != std::exchange(m_titles, titles)) { // An open list would close.
        clear();
        addItems(titles);
    }
    const auto isCurrent = [&](const Option& option) {
        return option.place == rhs.chosen && option.madeUp == (rhs.made_up && hasOwn);
    };
    setCurrentIndex(static_cast<int>(std::ranges::find_if(m_options, isCurrent) - m_options.begin()));
}

} // namespace sparsescope::ui
