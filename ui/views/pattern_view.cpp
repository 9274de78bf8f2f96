#include "ui/views/pattern_view.hpp"

#include "engine/core/text.hpp"
#include "engine/core/timings.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/views/pointer_text.hpp"

namespace sparsescope::ui {
namespace {

/// A lone entry must be large enough to see.
constexpr double smallestDot = 1.5;

} // namespace

PatternView::PatternView(QWidget* parent)
    : Plot(parent),
      m_title(new QCPTextElement(this)),
      m_patternArea(axisRect()),
      m_rowsArea(new QCPAxisRect(this)) {
    setAccessibleName(tr("Sparsity plot"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(360, 240);

    auto* areas = new QCPLayoutGrid;
    plotLayout()->take(m_patternArea);
    plotLayout()->addElement(0, 0, m_title);
    plotLayout()->addElement(1, 0, areas);
    plotLayout()->setRowSpacing(0);
    areas->addElement(0, 0, m_patternArea);
    areas->addElement(0, 1, m_rowsArea);
    areas->setColumnStretchFactors({4, 1});
    m_title->setMargins({10, 8, 10, 0});
    m_title->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);

    for (QCPAxisRect* area : {m_patternArea, m_rowsArea}) {
        area->setAutoMargins(QCP::msNone);
        area->axis(QCPAxis::atLeft)->setRangeReversed(true);
        area->axis(QCPAxis::atTop)->setVisible(true);
        area->axis(QCPAxis::atBottom)->setTicks(false);
        area->axis(QCPAxis::atRight)->setVisible(false);
        for (const QCPAxis* axis : area->axes()) {
            axis->grid()->setVisible(false);
        }
    }
    m_rowsArea->axis(QCPAxis::atLeft)->setVisible(false);
    m_rowsArea->axis(QCPAxis::atTop)->grid()->setVisible(true);
    m_rowsArea->axis(QCPAxis::atTop)->grid()->setLayer(QStringLiteral("grid"));
    m_rowsArea->axis(QCPAxis::atBottom)->setLabel(tr("entries per row"));
    useWholeTicks(m_rowsArea->axis(QCPAxis::atTop), 2);
    new PatternLayer(this, m_patternArea, m_scene);
    new RowLengthLayer(this, m_rowsArea, m_scene);
    styleFrame();
    clearMatrix();
}

void PatternView::setMatrix(const QString& name, const Matrix& matrix, const std::optional<Storage>& storage,
                            std::shared_ptr<const Pattern> beforeFill) {
    if (matrix.rows() != m_scene.rows || matrix.cols() != m_scene.cols) {
        m_viewport = Viewport(QSizeF(matrix.cols(), matrix.rows()));
    }
    if (matrix.shared_pattern() != m_matrix.shared_pattern()) {
        m_lane.cancel();
        m_scene = {matrix.rows(), matrix.cols()};
    }
    m_scene.storage = storage;
    m_matrix = matrix;
    m_beforeFill = std::move(beforeFill);
    m_title->setText(name);
    setPlaceholder({});
    restyle();
}

void PatternView::setStorage(const std::optional<Storage>& storage) {
    if (std::exchange(m_scene.storage, storage) != storage) {
        requestPicture();
    }
}

void PatternView::setSelectedRows(std::optional<RowRange> rows) {
    m_scene.selectedRows = rows;
    replot(rpQueuedReplot);
}

void PatternView::clearMatrix() {
    setMatrix({}, {});
    setPlaceholder(tr("Drop a matrix file here, or choose File › Open or File › Examples."));
}

void PatternView::restyle() {
    QFont bold = font();
    bold.setBold(true);
    m_title->setFont(bold);
    m_title->setTextColor(theme().ink);
    m_title->setMaximumSize(QWIDGETSIZE_MAX, fontMetrics().height());
    layOut();
    requestPicture();
}

// Margins are fixed, so that a zoom, which changes the tick labels, never moves the plot.
void PatternView::layOut() {
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height();
    const int widestLabel = metrics.horizontalAdvance(toQt(format_count(m_scene.rows)));
    const int columnLabel = metrics.horizontalAdvance(toQt(format_count(m_scene.cols)));
    m_patternArea->setMargins({widestLabel + 12, line + 10, columnLabel / 2 + 4, line + 10});
    m_rowsArea->setMinimumSize(metrics.horizontalAdvance(m_rowsArea->axis(QCPAxis::atBottom)->label()) - 20,
                               0);
    m_rowsArea->setMargins({4, line + 10, 16, line + 10});
    updateLayout();
    m_viewport.setPixels(m_patternArea->size());

    useWholeTicks(m_patternArea->axis(QCPAxis::atTop),
                  std::max(1, m_patternArea->width() / (columnLabel * 3 / 2 + 50)), 1, m_scene.cols);
    useWholeTicks(m_patternArea->axis(QCPAxis::atLeft), std::max(1, m_patternArea->height() / 80), 1,
                  m_scene.rows);
    applyViewport();
}

void PatternView::applyViewport() {
    const QRectF shown = m_viewport.visible().translated(0.5, 0.5);
    m_patternArea->axis(QCPAxis::atTop)->setRange(shown.left(), shown.right());
    m_patternArea->axis(QCPAxis::atLeft)->setRange(shown.top(), shown.bottom());
    m_rowsArea->axis(QCPAxis::atLeft)->setRange(shown.top(), shown.bottom());
    // The numbers stay at the matrix's edges when those are within the view.
    const QSizeF cells = m_viewport.cellsPerPixel();
    m_patternArea->axis(QCPAxis::atLeft)
        ->setOffset(qRound(std::min(0.0, (shown.left() - 0.5) / cells.width())));
    m_patternArea->axis(QCPAxis::atTop)
        ->setOffset(qRound(std::min(0.0, (shown.top() - 0.5) / cells.height())));
    replot(rpQueuedReplot);
}

std::function<std::shared_ptr<const PatternPicture>(const Monitor&)> PatternView::binningTask() const {
    const QRectF shown = m_viewport.visible();
    const QSizeF cells = m_viewport.cellsPerPixel();
    const bool eachEntryShows = std::max(cells.width(), cells.height()) <= 1;
    const QSizeF step = cells * (eachEntryShows ? 1 : smallestDot);
    const auto axes = [shown, rows = m_scene.rows, cols = m_scene.cols](QSizeF bin) {
        return std::pair(BinAxis::covering(shown.top(), shown.bottom(), rows, bin.height()),
                         BinAxis::covering(shown.left(), shown.right(), cols, bin.width()));
    };
    const Storage storage = m_scene.storage.value_or(Storage{});
    const QSizeF block = eachEntryShows && storage.format == Format::bsr
                             ? QSizeF(storage.block_cols, storage.block_rows)
                             : QSizeF();
    return [pattern = m_matrix.shared_pattern(), beforeFill = m_beforeFill, colours = theme(), axes, step,
            block](const Monitor& monitor) {
        PatternPicture picture =
            paintPicture(bin_pattern(*pattern, axes(step).first, axes(step).second, monitor), colours);
        if (beforeFill) {
            paintFill(picture, bin_pattern(*beforeFill, picture.bins.rows, picture.bins.cols, monitor),
                      colours);
        }
        if (!block.isEmpty()) {
            paintBlocks(picture, bin_pattern(*pattern, axes(block).first, axes(block).second, monitor),
                        colours);
        }
        return std::make_shared<const PatternPicture>(std::move(picture));
    };
}

// Until the new picture arrives, the old one is drawn scaled to the new axes.
void PatternView::requestPicture() {
    applyViewport();
    if (!isVisible()) {
        return;
    }
    const auto work = [this, task = binningTask(),
                       pattern = m_matrix.shared_pattern()](const Monitor& monitor) -> Job::Delivery {
        return [this, pattern, picture = task(monitor)] {
            if (pattern == m_matrix.shared_pattern()) {
                showPicture(picture);
            }
        };
    };
    m_lane.submit({tr("Drawing"), work});
}

QString PatternView::caption(const PatternPicture& picture) const {
    const BinnedPattern& bins = picture.bins;
    if (m_matrix.nnz() == 0) {
        return tr("no entries");
    }
    if (picture.showsFill && picture.blockImage.isNull()) {
        return bins.rows.step == 1 && bins.cols.step == 1
                   ? tr("blue is an entry of the matrix; orange is fill-in")
                   : tr("blue holds entries of the matrix; orange only fill-in");
    }
    if (bins.rows.step == 1 && bins.cols.step == 1) {
        return picture.blockImage.isNull() ? tr("a dot is one entry")
                                           : tr("a dot is one entry; orange is the padding of its block");
    }
    const QString size =
        tr("a dot is %1 × %2").arg(toQt(format_count(bins.rows.step)), toQt(format_count(bins.cols.step)));
    const bool hasBlocks = m_scene.storage && m_scene.storage->format == Format::bsr;
    const QString full = hasBlocks ? tr("%1 positions; zoom in to see the blocks").arg(size)
                                   : tr("%1 positions; %2 ones hold more entries")
                                         .arg(size, theme().dark ? tr("brighter") : tr("darker"));
    return fontMetrics().horizontalAdvance(full) <= m_patternArea->width() ? full : size;
}

void PatternView::showPicture(std::shared_ptr<const PatternPicture> picture) {
    const BinnedPattern& bins = picture->bins;
    const Index longest = bins.longest_row.empty() ? 0 : std::ranges::max(bins.longest_row);
    m_rowsArea->axis(QCPAxis::atTop)->setRange(0, 1.04 * std::max(longest, 1));
    m_patternArea->axis(QCPAxis::atBottom)->setLabel(caption(*picture));
    m_scene.picture = std::move(picture);
    replot(rpQueuedReplot);
}

double PatternView::prepareOffscreen(QSize size) {
    resize(size);
    setViewport(rect());
    layOut();
    const Stopwatch watch;
    showPicture(binningTask()({}));
    return watch.seconds();
}

void PatternView::showAll() {
    m_viewport.showAll();
    requestPicture();
}

void PatternView::zoomBy(double factor) {
    m_viewport.zoomAt(QRectF({}, m_viewport.pixels()).center(), factor);
    requestPicture();
}

QPoint PatternView::pixelOf(Index row, Index column) const {
    return QPointF(m_patternArea->axis(QCPAxis::atTop)->coordToPixel(column + 1.0),
                   m_patternArea->axis(QCPAxis::atLeft)->coordToPixel(row + 1.0))
        .toPoint();
}

QPointF PatternView::withinPlot(QPointF position) const {
    // QCustomPlot measures a vertical axis from the last pixel inside, so its top is one pixel higher.
    return position - m_patternArea->topLeft() + QPointF(0, 1);
}

Index PatternView::rowAt(QPointF position) const {
    return static_cast<Index>(
        std::clamp(m_viewport.toMatrix(withinPlot(position)).y(), 0.0, m_scene.rows - 1.0));
}

QString PatternView::describeAt(QPointF position) const {
    const QPointF point = m_viewport.toMatrix(withinPlot(position));
    if (m_rowsArea->rect().contains(position.toPoint())) {
        return describeRow(m_matrix, point.y(), m_viewport.cellsPerPixel().height());
    }
    return m_patternArea->rect().contains(position.toPoint())
               ? describeCell(m_matrix, point, m_viewport.cellsPerPixel())
               : QString();
}

void PatternView::resizeEvent(QResizeEvent* /*event*/) {
    setViewport(rect());
    layOut();
    replot(rpQueuedRefresh);
    requestPicture();
}

void PatternView::showEvent(QShowEvent* /*event*/) {
    QMetaObject::invokeMethod(this, &PatternView::requestPicture, Qt::QueuedConnection);
}

void PatternView::wheelEvent(QWheelEvent* event) {
    constexpr double zoomPerNotch = 1.35;
    m_viewport.zoomAt(withinPlot(event->position()), std::pow(zoomPerNotch, event->angleDelta().y() / 120.0));
    requestPicture();
    emit pointedAt(describeAt(event->position()));
}

void PatternView::mousePressEvent(QMouseEvent* event) {
    const bool selects = m_rowsArea->rect().contains(event->position().toPoint()) ||
                         event->modifiers().testFlag(Qt::ShiftModifier);
    if (event->button() == Qt::LeftButton && selects && m_scene.rows > 0) {
        m_selectFrom = rowAt(event->position());
        emit rowsChosen(std::nullopt);
    } else if (event->button() == Qt::LeftButton) {
        m_dragFrom = event->position();
        setCursor(Qt::ClosedHandCursor);
    }
}

void PatternView::mouseMoveEvent(QMouseEvent* event) {
    if (m_selectFrom) {
        const Index row = rowAt(event->position());
        const RowRange rows{std::min(row, *m_selectFrom), std::max(row, *m_selectFrom) + 1};
        emit rowsChosen(rows);
        emit pointedAt(tr("rows %1 to %2 are selected")
                           .arg(toQt(format_count(rows.begin + 1)), toQt(format_count(rows.end))));
        return;
    }
    if (m_dragFrom) {
        m_viewport.drag(event->position() - *m_dragFrom);
        m_dragFrom = event->position();
        requestPicture();
    }
    emit pointedAt(describeAt(event->position()));
}

void PatternView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_dragFrom.reset();
    m_selectFrom.reset();
    unsetCursor();
}

void PatternView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    showAll();
}

void PatternView::leaveEvent(QEvent* /*event*/) {
    emit pointedAt({});
}

void PatternView::keyPressEvent(QKeyEvent* event) {
    constexpr double step = 60;
    const auto pressed = [event](Qt::Key key) { return event->key() == key ? step : 0; };
    const QPointF shift(pressed(Qt::Key_Left) - pressed(Qt::Key_Right),
                        pressed(Qt::Key_Up) - pressed(Qt::Key_Down));
    if (shift.isNull()) {
        Plot::keyPressEvent(event);
        return;
    }
    m_viewport.drag(shift);
    requestPicture();
}

} // namespace sparsescope::ui
