#pragma once

#include "engine/storage/bsr.hpp"

#include <QWidget>

#include <optional>

namespace sparsescope::ui {

/// A heat map of how full the blocks of each shape would be. A click chooses a shape.
class BlockMap : public QWidget {
    Q_OBJECT

public:
    explicit BlockMap(QWidget* parent = nullptr);

    void display(const BlockFits& fits, const Storage& marked);
    void clear();

    [[nodiscard]] QRect cellOf(Index height, Index width) const;

signals:
    void chosen(sparsescope::Index height, sparsescope::Index width);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// The block's width and height.
    [[nodiscard]] std::optional<QSize> shapeAt(QPoint position) const;

    std::optional<BlockFits> m_fits;
    Storage m_marked;
    int m_side;
};

} // namespace sparsescope::ui
