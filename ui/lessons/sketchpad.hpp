#pragma once

#include "ui/document/document.hpp"

#include <QUndoStack>

namespace sparsescope::ui {

/// Undoing and redoing it hands `before` or `after` to `apply`.
QUndoCommand* matrixChange(const QString& what, const Matrix& before, const Matrix& after,
                           const std::function<void(const Matrix&)>& apply);

/// The small matrices that the user edits. A document's matrices never change, so an edit replaces the item.
class Sketchpad : public QObject {
    Q_OBJECT

public:
    explicit Sketchpad(Document& document);

    /// Adds a sketch to the document, and selects it.
    void start(const QString& name, const Matrix& matrix, Id parent = no_id);
    /// Edits the selected matrix, or a piece of it. A matrix that is no sketch stays as it is, and the edit
    /// makes a sketch under it.
    void edit(const Matrix& before, const Matrix& after, const QString& what);
    /// Of the selected matrix; null if that is no sketch.
    [[nodiscard]] QUndoStack* history();
    /// True while the document signals an edit.
    [[nodiscard]] bool isEditing() const { return m_editing; }

private:
    void replace(const Matrix& matrix);

    Document& m_document;
    std::map<Id, QUndoStack> m_histories; ///< By the id of a sketch's first item.
    bool m_editing = false;
};

} // namespace sparsescope::ui
