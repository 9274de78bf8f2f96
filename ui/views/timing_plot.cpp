#include "ui/views/timing_plot.hpp"

#include "ui/document/qt_text.hpp"

namespace sparsescope::ui {

TimingPlot::TimingPlot(const Document& document, QWidget* parent)
    : Plot(parent), m_document(document), m_bars(new QCPBars(yAxis, xAxis)) {
    setAccessibleName(tr("Time by phase"));
    setToolTip(tr("A dash is a phase that was not needed, or whose result was kept from an earlier run."));
    setMinimumSize(190, 120);
    xAxis->setVisible(false);
    for (QCPAxis* axis : {yAxis, yAxis2}) {
        axis->setVisible(true);
        axis->grid()->setVisible(false);
        axis->setRangeReversed(true);
        axis->setRange(-0.5, phases.size() - 0.5);
    }
    axisRect()->setMinimumMargins({4, 8, 4, 8});
    m_bars->setPen(Qt::NoPen);
    m_bars->setWidth(0.6);
    connect(&document, &Document::currentRunChanged, this, &TimingPlot::refresh);
    connect(&document, &Document::runChanged, this, &TimingPlot::refresh);
    refresh();
}

void TimingPlot::restyle() {
    refresh();
}

void TimingPlot::refresh() {
    const Run* run = m_document.currentRun();
    if (run == nullptr || !run->status()) {
        setPlaceholder(tr("A finished run shows its time by phase here."));
        return;
    }
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    const auto figures = QSharedPointer<QCPAxisTickerText>::create();
    m_bars->data()->clear();
    double longest = 1e-9;
    for (int row = 0; row < std::ssize(phases); ++row) {
        const double seconds = run->record().timings[phases[row].id];
        names->addTick(row, toQt(phases[row].name));
        figures->addTick(row, seconds > 0 ? toQt(format_seconds(seconds)) : QStringLiteral("–"));
        m_bars->addData(row, seconds);
        longest = std::max(longest, seconds);
    }
    yAxis->setTicker(names);
    yAxis2->setTicker(figures);
    yAxis2->setTickLabelColor(theme().ink);
    xAxis->setRange(0, longest);
    m_bars->setBrush(theme().accent);
    setPlaceholder({});
    replot(rpQueuedReplot);
}

} // namespace sparsescope::ui
