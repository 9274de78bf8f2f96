#include "ui/lessons/sketchpad.hpp"
#include "ui/document/qt_text.hpp"

#include <QScopedValueRollback>

namespace sparsescope::ui {
namespace {

class MatrixChange : public QUndoCommand {
public:
    MatrixChange(const QString& what, Matrix before, Matrix after, std::function<void(const Matrix&)> apply)
        : QUndoCommand(what),
          m_before(std::move(before)),
          m_after(std::move(after)),
          m_apply(std::move(apply)) {}

    void undo() override { m_apply(m_before); }
    void redo() override { m_apply(m_after); }

private:
    Matrix m_before;
    Matrix m_after;
    std::function<void(const Matrix&)> m_apply;
};

MatrixItem sketchItem(const QString& name, const Matrix& matrix, Id parent, Id sketch) {
    MatrixItem item = item_for(matrix, gather_facts(matrix));
    item.parent = parent;
    item.name = name.toStdString();
    item.origin = "Edited on the board.";
    item.sketch = sketch;
    return item;
}

} // namespace

QUndoCommand* matrixChange(const QString& what, const Matrix& before, const Matrix& after,
                           const std::function<void(const Matrix&)>& apply) {
    return new MatrixChange(what, before, after, apply);
}

Sketchpad::Sketchpad(Document& document) : m_document(document) {}

void Sketchpad::start(const QString& name, const Matrix& matrix, Id parent) {
    const Id id = m_document.addMatrix(
        sketchItem(parent == no_id ? m_document.unusedName(name) : name, matrix, parent, no_id));
    m_document.changeMatrix(id, [id](MatrixItem& item) { item.sketch = id; });
    m_document.selectMatrix(id);
}

QUndoStack* Sketchpad::history() {
    const MatrixItem* item = m_document.plainMatrix();
    return item != nullptr && item->sketch != no_id ? &m_histories[item->sketch] : nullptr;
}

void Sketchpad::edit(const Matrix& before, const Matrix& after, const QString& what) {
    if (history() == nullptr) {
        const MatrixItem* whole = m_document.plainMatrix();
        const bool piece = whole->matrix.rows() != before.rows() || whole->matrix.cols() != before.cols();
        const QScopedValueRollback editing(m_editing, true);
        start(piece ? tr("Edited piece") : tr("Edited"), before, whole->id);
    }
    history()->push(matrixChange(what, before, after, [this](const Matrix& matrix) { replace(matrix); }));
}

void Sketchpad::replace(const Matrix& matrix) {
    const QScopedValueRollback editing(m_editing, true);
    const MatrixItem old = *m_document.plainMatrix();
    const bool used = std::ranges::count(m_document.runs(), old.id, &Run::matrix) > 0 ||
                      std::ranges::count(m_document.matrices(), old.id, &MatrixItem::parent) > 0;
    if (used) { // Its runs and what was made from it stay true of it.
        m_document.changeMatrix(old.id, [](MatrixItem& item) {
            item.name += ", earlier";
            item.sketch = no_id;
        });
    }
    m_document.selectMatrix(m_document.addMatrix(sketchItem(toQt(old.name), matrix, old.parent, old.sketch)));
    if (!used) {
        m_document.removeMatrix(old.id);
    }
}

} // namespace sparsescope::ui
