#include "ui/views/pattern_layers.hpp"

namespace sparsescope::ui {
namespace {

/// Lines closer than this many pixels would hide the picture.
constexpr double closestRules = 7;

} // namespace

PatternPicture paintPicture(BinnedPattern bins, const Theme& theme) {
    QImage image(bins.cols.bins(), bins.rows.bins(), QImage::Format_ARGB32_Premultiplied);
    const Index fullest = bins.counts.empty() ? 0 : std::ranges::max(bins.counts);
    std::array<QRgb, 256> shades{};
    for (std::size_t shade = 0; shade < shades.size(); ++shade) {
        shades[shade] =
            (fullest > 1 ? blend(theme.sparse, theme.dense, static_cast<double>(shade) / 255) : theme.accent)
                .rgb();
    }
    const double shadesPerLog = 255 / std::log(std::max(fullest, 2));
    for (int row = 0; row < image.height(); ++row) {
        auto* const line = reinterpret_cast<QRgb*>(image.scanLine(row));
        for (int column = 0; column < image.width(); ++column) {
            const Index count = bins.count(row, column);
            line[column] = count == 0 ? 0 : shades[qRound(std::log(count) * shadesPerLog)];
        }
    }
    return {std::move(bins), image};
}

void paintFill(PatternPicture& picture, const BinnedPattern& beforeFill, const Theme& theme) {
    for (int row = 0; row < picture.image.height(); ++row) {
        for (int column = 0; column < picture.image.width(); ++column) {
            if (picture.bins.count(row, column) > 0) {
                picture.image.setPixel(
                    column, row, (beforeFill.count(row, column) > 0 ? theme.accent : theme.fillIn).rgb());
            }
        }
    }
    picture.showsFill = true;
}

void paintBlocks(PatternPicture& picture, BinnedPattern blocks, const Theme& theme) {
    picture.blockImage = QImage(blocks.cols.bins(), blocks.rows.bins(), QImage::Format_ARGB32_Premultiplied);
    const QRgb padding = blend(theme.paper, theme.series(1), 0.45).rgb();
    for (int row = 0; row < blocks.rows.bins(); ++row) {
        for (int column = 0; column < blocks.cols.bins(); ++column) {
            picture.blockImage.setPixel(column, row, blocks.count(row, column) > 0 ? padding : 0);
        }
    }
    picture.blocks = std::move(blocks);
}

SceneLayer::SceneLayer(Plot* plot, QCPAxisRect* area, const PatternScene& scene)
    : QCPLayerable(plot), m_plot(plot), m_area(area), m_scene(scene) {}

QRect SceneLayer::clipRect() const {
    return m_area->rect().adjusted(-1, -1, 1, 1);
}

void SceneLayer::applyDefaultAntialiasingHint(QCPPainter* painter) const {
    painter->setAntialiasing(false);
}

double SceneLayer::rowEdge(double row) const {
    return m_area->axis(QCPAxis::atLeft)->coordToPixel(row + 0.5);
}

double SceneLayer::columnEdge(double column) const {
    return m_area->axis(QCPAxis::atTop)->coordToPixel(column + 0.5);
}

void SceneLayer::drawSelection(QCPPainter* painter, const QRectF& view) const {
    if (const auto& rows = m_scene.selectedRows) {
        QColor tint = theme().series(2);
        tint.setAlphaF(0.25F);
        const double top = rowEdge(rows->begin);
        painter->fillRect(
            QRectF(view.left(), top, view.width(), std::max(2.0, rowEdge(rows->end) - top)).intersected(view),
            tint);
    }
}

void PatternLayer::drawBins(QCPPainter* painter, const QRectF& frame, const BinnedPattern& bins,
                            const QImage& image, bool smooth) const {
    if (image.isNull()) {
        return;
    }
    const BinAxis& rows = bins.rows;
    const BinAxis& cols = bins.cols;
    const QRectF target(QPointF(columnEdge(cols.begin), rowEdge(rows.begin)),
                        QPointF(columnEdge(cols.begin + 1.0 * cols.bins() * cols.step),
                                rowEdge(rows.begin + 1.0 * rows.bins() * rows.step)));
    const QRectF shown = target.intersected(frame);
    const QTransform toImage =
        QTransform::fromScale(cols.bins() / target.width(), rows.bins() / target.height());
    painter->setRenderHint(QPainter::SmoothPixmapTransform, smooth && target.width() < 2.5 * cols.bins());
    painter->drawImage(shown, image, toImage.mapRect(shown.translated(-target.topLeft())));
}

void PatternLayer::draw(QCPPainter* painter) {
    const Theme colours = theme();
    // Cut to the view, since a deep zoom puts the corners beyond the range of the painter's coordinates.
    const QRectF frame =
        QRectF(QPointF(columnEdge(0), rowEdge(0)), QPointF(columnEdge(scene().cols), rowEdge(scene().rows)))
            .intersected(clipRect().adjusted(-2, -2, 2, 2));
    if (const auto& picture = scene().picture) {
        drawBins(painter, frame, picture->blocks, picture->blockImage, false);
        drawBins(painter, frame, picture->bins, picture->image, picture->blockImage.isNull());
    }
    painter->setPen(colours.paper);
    drawRules(painter, frame, 1, 1);
    painter->setPen(blend(colours.paper, colours.warning, 0.6));
    if (const auto& storage = scene().storage; storage && storage->format == Format::bsr) {
        drawRules(painter, frame, storage->block_rows, storage->block_cols);
    } else if (storage && storage->format == Format::sell) {
        drawRules(painter, frame, storage->slice_height, max_index);
    }
    drawSelection(painter, frame);
    painter->setPen(blend(colours.paper, colours.ink, 0.35));
    painter->drawRect(frame);
}

void PatternLayer::drawRules(QCPPainter* painter, const QRectF& frame, Index everyRows,
                             Index everyColumns) const {
    if (std::min(rowEdge(everyRows) - rowEdge(0), columnEdge(everyColumns) - columnEdge(0)) < closestRules) {
        return;
    }
    const auto forEachEdge = [&](QCPAxis::AxisType side, Index every, Index size, const auto& drawAt) {
        const QCPRange range = area()->axis(side)->range();
        const Count last = std::min<Count>(size - 1, qRound64(range.upper));
        for (Count edge = std::max<Count>(1, qRound64(range.lower) / every) * every; edge <= last;
             edge += every) {
            drawAt(static_cast<double>(edge));
        }
    };
    forEachEdge(QCPAxis::atLeft, everyRows, scene().rows, [&](double row) {
        painter->drawLine(QLineF(frame.left(), rowEdge(row), frame.right(), rowEdge(row)));
    });
    forEachEdge(QCPAxis::atTop, everyColumns, scene().cols, [&](double column) {
        painter->drawLine(QLineF(columnEdge(column), frame.top(), columnEdge(column), frame.bottom()));
    });
}

void RowLengthLayer::draw(QCPPainter* painter) {
    if (!scene().picture) {
        return;
    }
    const BinnedPattern& bins = scene().picture->bins;
    const Theme colours = theme();
    const QColor pale = blend(colours.paper, colours.accent, 0.4);
    const QCPAxis* lengths = area()->axis(QCPAxis::atTop);
    const QRectF view = clipRect();
    for (int bin = 0; bin < bins.rows.bins(); ++bin) {
        const double top = std::round(rowEdge(bins.rows.first(bin)));
        const double bottom = std::round(rowEdge(bins.rows.first(bin + 1)));
        const double gap = bottom - top >= closestRules ? 1 : 0;
        const auto bar = [&](Index length) {
            return QRectF(QPointF(lengths->coordToPixel(0), top + gap),
                          QPointF(lengths->coordToPixel(length), std::max(bottom, top + 1)))
                .intersected(view);
        };
        painter->fillRect(bar(bins.longest_row[bin]), pale);
        painter->fillRect(bar(bins.shortest_row[bin]), colours.accent);
    }
    drawSelection(painter, view);
}

} // namespace sparsescope::ui
