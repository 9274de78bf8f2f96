#include "ui/views/histogram_plot.hpp"

namespace sparsescope::ui {

HistogramPlot::HistogramPlot(const Document& document, QWidget* parent)
    : Plot(parent), m_document(document), m_bars(new QCPBars(xAxis, yAxis)) {
    setAccessibleName(tr("Histogram of entries per row"));
    setMinimumHeight(110);
    xAxis->setLabel(tr("entries in a row"));
    xAxis->grid()->setVisible(false);
    useWholeTicks(xAxis, 3);
    m_bars->setPen(Qt::NoPen);
    axisRect()->setMinimumMargins({4, 10, 12, 4});
    connect(&document, &Document::currentMatrixChanged, this, &HistogramPlot::refresh);
    refresh();
}

void HistogramPlot::restyle() {
    refresh();
}

void HistogramPlot::refresh() {
    const MatrixItem* item = m_document.currentMatrix();
    if (item == nullptr || item->rowLengths.rows.empty()) {
        setPlaceholder(tr("No rows"));
        return;
    }
    const Histogram& histogram = item->rowLengths;
    m_bars->data()->clear();
    double centre = histogram.first + (histogram.width - 1) / 2.0;
    for (const Index rows : histogram.rows) {
        if (rows > 0) {
            m_bars->addData(centre, rows);
        }
        centre += histogram.width;
    }
    m_bars->setWidth(0.85 * histogram.width);
    m_bars->setBrush(theme().accent);
    xAxis->setRange(histogram.first - 1.0 * histogram.width, centre);

    // On a linear axis the few long rows, which matter most, would not show.
    const double tallest = std::ranges::max(histogram.rows);
    const bool logarithmic = tallest > 1000;
    const double floor = logarithmic ? 0.4 : 0;
    yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    yAxis->setRange(floor, tallest * (logarithmic ? 2 : 1.05));
    yAxis->setLabel(logarithmic ? tr("rows (log)") : tr("rows"));
    m_bars->setBaseValue(floor);
    if (logarithmic) {
        usePowerTicks(yAxis, 4);
    } else {
        useWholeTicks(yAxis, 3);
    }
    setPlaceholder({});
    replot(rpQueuedReplot);
}

} // namespace sparsescope::ui
