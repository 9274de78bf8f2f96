#include "ui/views/block_map.hpp"

#include "ui/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace sparsescope::ui {

BlockMap::BlockMap(QWidget* parent) : QWidget(parent), m_side(fontMetrics().height() * 4 / 5) {
    setAccessibleName(tr("Fill of each block shape"));
    setCursor(Qt::PointingHandCursor);
    setFixedSize((largest_surveyed_block + 1) * m_side + 1,
                 (largest_surveyed_block + 1) * m_side + fontMetrics().height() + 2);
}

void BlockMap::display(const BlockFits& fits, const Storage& marked) {
    m_fits = fits;
    m_marked = marked;
    update();
}

void BlockMap::clear() {
    m_fits.reset();
    update();
}

QRect BlockMap::cellOf(Index height, Index width) const {
    return {width * m_side, height * m_side, m_side - 1, m_side - 1};
}

std::optional<QSize> BlockMap::shapeAt(QPoint position) const {
    const QSize shape(position.x() / m_side, position.y() / m_side);
    return !shape.isEmpty() && std::max(shape.width(), shape.height()) <= largest_surveyed_block
               ? std::optional(shape)
               : std::nullopt;
}

bool BlockMap::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event); // NOLINT(*-static-cast-downcast): the type says so.
    if (const std::optional<QSize> shape = shapeAt(help->pos()); shape && m_fits) {
        const BlockFit& fit = (*m_fits)[shape->height() - 1][shape->width() - 1];
        QToolTip::showText(help->globalPos(),
                           tr("Blocks of %1 × %2 are %3% full, and take %4% of CSR's bytes.")
                               .arg(shape->height())
                               .arg(shape->width())
                               .arg(qRound(100 * fit.fill))
                               .arg(qRound(100 * fit.byte_ratio)),
                           this, cellOf(shape->height(), shape->width()));
    }
    return true;
}

void BlockMap::paintEvent(QPaintEvent* /*event*/) {
    if (!m_fits) {
        return;
    }
    const Theme theme(palette());
    QPainter painter(this);
    painter.setPen(theme.faintInk);
    painter.drawText(rect().adjusted(m_side, 0, 0, 0), Qt::AlignHCenter | Qt::AlignBottom, tr("block fill"));
    QFont small = font();
    small.setPixelSize(m_side * 4 / 5);
    painter.setFont(small);
    for (Index height = 1; height <= largest_surveyed_block; ++height) {
        painter.drawText(cellOf(height, 0), Qt::AlignCenter, QString::number(height));
        painter.drawText(cellOf(0, height), Qt::AlignCenter, QString::number(height));
        for (Index width = 1; width <= largest_surveyed_block; ++width) {
            // Squared, since what matters is how near a block is to full.
            const double fill = (*m_fits)[height - 1][width - 1].fill;
            painter.fillRect(cellOf(height, width), blend(theme.paper, theme.accent, fill * fill));
        }
    }
    if (std::max(m_marked.block_rows, m_marked.block_cols) <= largest_surveyed_block) {
        painter.setPen(QPen(theme.series(1), 2));
        painter.drawRect(cellOf(m_marked.block_rows, m_marked.block_cols));
    }
}

void BlockMap::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<QSize> shape = shapeAt(event->position().toPoint()); shape && m_fits) {
        emit chosen(shape->height(), shape->width());
    }
}

} // namespace sparsescope::ui
