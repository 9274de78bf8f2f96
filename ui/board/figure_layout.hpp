#pragma once

#include "engine/teaching/anatomy.hpp"

#include <QFont>
#include <QRectF>

namespace sparsescope::ui {

/// A cell of a grid, or a slot on a shelf.
struct Target {
    enum Kind { Cell, Slot };

    Kind kind = Cell;
    int owner = 0; ///< The grid or the shelf.
    Position cell{};
    Place place{};

    bool operator==(const Target&) const = default;
};

struct GridPlace {
    QRectF title{};
    QRectF cells{};
    double side = 0;

    [[nodiscard]] QRectF at(Index i, Index j) const {
        return {cells.left() + j * side, cells.top() + i * side, side, side};
    }
};

struct StripPlace {
    QRectF name{};
    std::vector<QRectF> tiles{};
    double numberHeight = 0; ///< Above each tile; 0 if the slots' numbers are left out.
};

struct ShelfPlace {
    QRectF title{};
    std::vector<StripPlace> strips{};
    QRectF bytesName{};
    QRectF bytes{};
};

struct GraphPlace {
    QRectF title{};
    std::vector<QPointF> nodes{};
    double radius = 0;
};

/// Where each part of a figure goes.
struct FigureLayout {
    QFont font{};  ///< Its size is in pixels.
    double em = 0; ///< The height of a line of it.
    std::vector<GridPlace> grids{};
    std::vector<ShelfPlace> shelves{};
    std::vector<GraphPlace> graphs{};
    QRectF legend{};
    QRectF bounds{};
    std::vector<std::pair<Target, QRectF>> targets{};

    [[nodiscard]] std::optional<Target> targetAt(QPointF point) const;
    /// Null if the figure has no such target.
    [[nodiscard]] QRectF rectOf(const Target& target) const;
    /// The nearest target in a direction such as (1, 0), or `from` if there is none.
    [[nodiscard]] Target beside(const Target& from, QPoint direction) const;
};

/// The grids do not move when only the shelves change, so that a cell stays under the pointer after an edit.
FigureLayout layOut(const Figure& figure, QSizeF room, const QFont& font);

} // namespace sparsescope::ui
