#pragma once

#include "engine/teaching/editing.hpp"
#include "engine/teaching/stage.hpp"

#include <QWidget>

class QAction;
class QLabel;
class QMenu;
class QSpinBox;

namespace sparsescope::ui {

class PatternView;
class Sketchpad;
class StageView;
class Workbench;

/// The selected matrix on the board, to be edited. For a large matrix, it shows the part that the sparsity
/// view shows.
class SketchView : public QWidget {
    Q_OBJECT

public:
    /// What it shares with its twin.
    struct Shared {
        Workbench& workbench;
        Sketchpad& sketchpad;
        const PatternView& pattern;
        QMenu& newMenu;
        QList<QAction*> undoAndRedo;
    };

    SketchView(Shared shared, Topic topic, QWidget* parent = nullptr);

    [[nodiscard]] StageView& board() const { return *m_stage; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QSpinBox* makeSizeBox(const QString& title, const char* name);
    [[nodiscard]] Piece visiblePiece(const Matrix& matrix) const;
    void follow();

    Shared m_shared;
    StageView* m_stage;
    QSpinBox* m_rows;
    QSpinBox* m_cols;
    QLabel* m_hint;
    std::pair<int, Position> m_shown{-1, {}}; ///< The item's id, and the corner of the piece.
};

} // namespace sparsescope::ui
