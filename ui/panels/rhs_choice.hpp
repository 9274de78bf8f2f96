#pragma once

#include "ui/document/document.hpp"

#include <QComboBox>

namespace sparsescope::ui {

/// Chooses the right-hand side of the selected system, which solves, races and the findings share. It offers
/// the matrix's own first, then the places that could be meant, and "From a file…" last.
class RhsChoice : public QComboBox {
    Q_OBJECT

public:
    explicit RhsChoice(Document& document);

private:
    struct Option {
        VectorPlace place{}; ///< Empty for the matrix's own.
        bool madeUp = false;
    };

    void follow();
    void choose(const Option& option);

    Document& m_document;
    std::vector<Option> m_options;
    QStringList m_titles;
    VectorPlace m_lastFile; ///< It stays in the list, but is not used for another matrix unasked.
};

} // namespace sparsescope::ui
