#pragma once

#include "ui/document/document.hpp"
#include "ui/panels/vector_choice.hpp"

namespace sparsescope::ui {

/// Chooses the right-hand side of the selected system, which solves, races and the findings share.
class RhsChoice : public VectorChoice {
    Q_OBJECT

public:
    explicit RhsChoice(Document& document);

private:
    void follow();

    Document& m_document;
};

} // namespace sparsescope::ui
