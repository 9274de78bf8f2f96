#include "ui/views/race_plot.hpp"

namespace sparsescope::ui {

RacePlot::RacePlot(QWidget* parent) : Plot(parent), m_tolerance(new QCPItemStraightLine(this)) {
    setAccessibleName(tr("Race plot"));
    setToolTip(
        tr("A ring is a run that finished, and a cross one that did not. Click a curve to choose its run."));
    setMinimumSize(220, 160);
    xAxis->setLabel(tr("seconds, with set-up"));
    yAxis->setLabel(tr("true |r| / |b|"));
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setScaleType(QCPAxis::stLogarithmic);
        usePowerTicks(axis, 5);
    }
    axisRect()->setMinimumMargins({4, 10, 14, 4});
    connect(this, &QCustomPlot::plottableClick, this,
            [this](const QCPAbstractPlottable* curve) { emit runClicked(curve->name().toUInt()); });
    display(nullptr, 0);
}

QColor RacePlot::colourOf(const RaceResult& race, std::size_t run, const Theme& theme) {
    return theme.series(run == race.winner ? 2 : is_direct(race.runs[run].settings.solver.method) ? 3 : 0);
}

void RacePlot::display(std::shared_ptr<const RaceResult> race, std::size_t chosen) {
    m_race = std::move(race);
    m_chosen = chosen;
    restyle();
}

void RacePlot::restyle() {
    // A direct method has no residual until it ends, and an exact one would have no logarithm.
    constexpr double lowest = 1e-17;
    constexpr double highest = 1e6;
    clearGraphs();
    setPlaceholder(m_race && !m_race->runs.empty() ? QString() : tr("Each run is drawn here when it ends."));
    if (!m_race || m_race->runs.empty()) {
        return;
    }
    const auto [quickest, slowest] =
        std::ranges::minmax(m_race->runs | std::views::transform(&RaceRun::seconds));
    const double start = std::max(std::min(quickest / 4, slowest / 20), 1e-7);
    const double tolerance = m_race->runs.front().settings.tolerance;
    yAxis->setRange(tolerance, 1);
    for (std::size_t k = 0; k < m_race->runs.size(); ++k) {
        const RaceRun& run = m_race->runs[k];
        const bool stressed = k == m_chosen || k == m_race->winner;
        const QColor colour = blend(theme().paper, colourOf(*m_race, k, theme()), stressed ? 1 : 0.5);
        QCPGraph* curve = addGraph();
        QCPGraph* end = addGraph();
        for (const Step& step : run.curve) {
            curve->addData(std::max(step.seconds, start), std::clamp(step.true_residual, lowest, highest));
        }
        curve->setLineStyle(is_direct(run.settings.solver.method) ? QCPGraph::lsStepLeft : QCPGraph::lsLine);
        curve->setPen(QPen(colour, k == m_chosen ? 2.5 : stressed ? 1.5 : 1));
        end->addData(curve->dataMainKey(curve->dataCount() - 1),
                     curve->dataMainValue(curve->dataCount() - 1));
        end->setScatterStyle({run.finished ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssCross,
                              QPen(colour, 1.5), Qt::NoBrush, 7});
        for (QCPGraph* part : {curve, end}) {
            part->setName(QString::number(k));
            part->setLayer(stressed ? QStringLiteral("axes") : QStringLiteral("main"));
            part->rescaleValueAxis(true);
        }
    }
    xAxis->setRange(start, std::max(slowest, start) * 1.5);
    yAxis->setRange(yAxis->range().lower / 4, yAxis->range().upper * 3);
    m_tolerance->point1->setCoords(start, tolerance);
    m_tolerance->point2->setCoords(2 * start, tolerance);
    m_tolerance->setPen(QPen(theme().faintInk, 1, Qt::DashLine));
    replot(rpQueuedReplot);
}

} // namespace sparsescope::ui
