#include "ui/panels/rhs_choice.hpp"
#include <QFileInfo>

namespace sparsescope::ui {

RhsChoice::RhsChoice(Document& document)
    : VectorChoice(tr("A × ones"), tr("Open a right-hand side")), m_document(document) {
    setObjectName("rhs");
    setToolTip(tr("The b of A x = b, or many as the columns of a file. With A × ones, the exact solution is "
                  "all ones."));
    connect(&document, &Document::currentMatrixChanged, this, &RhsChoice::follow);
    connect(&document, &Document::matrixChanged, this, &RhsChoice::follow);
    connect(this, &VectorChoice::chosen, this, [this](const QString& file) {
        if (const MatrixItem* item = m_document.source()) {
            m_document.changeMatrix(item->id, [&](MatrixItem& system) {
                system.rhs.file = file;
                system.insight = {.spectrum = system.insight.spectrum};
                if (QFileInfo::exists(file)) {
                    system.rhs.keptFile.clear();
                }
            });
            m_document.touch();
        }
    });
}

// A file that was chosen stays in the list, but is not used for another matrix unasked.
void RhsChoice::follow() {
    if (const MatrixItem* item = m_document.source()) {
        setItemText(0, item->rhs.own.empty()  ? tr("A × ones")
                       : item->parent == noId ? tr("The file's own")
                                              : tr("Its own"));
        setPath(item->rhs.file);
    }
}

} // namespace sparsescope::ui
