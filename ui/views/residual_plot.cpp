#include "ui/views/residual_plot.hpp"

namespace sparsescope::ui {

ResidualPlot::ResidualPlot(const Document& document, QWidget* parent)
    : Plot(parent), m_document(document), m_tolerance(new QCPItemStraightLine(this)) {
    setAccessibleName(tr("Residual plot"));
    setMinimumSize(220, 120);
    xAxis->setLabel(tr("iteration"));
    useWholeTicks(xAxis, 4);
    yAxis->setLabel(QStringLiteral("|r| / |b|"));
    yAxis->setScaleType(QCPAxis::stLogarithmic);
    usePowerTicks(yAxis, 5);
    axisRect()->setMinimumMargins({4, 10, 16, 4});
    axisRect()->insetLayout()->setMargins({0, 0, 0, 0});
    legend->setIconSize(14, 8);
    legend->setRowSpacing(-3);
    legend->setMargins({4, 2, 4, 2});
    connect(&document, &Document::currentMatrixChanged, this, &ResidualPlot::refresh);
    connect(&document, &Document::currentRunChanged, this, &ResidualPlot::refresh);
    connect(&document, &Document::runsChanged, this, &ResidualPlot::refresh);
    connect(&document, &Document::runChanged, this, &ResidualPlot::refresh);
    refresh();
}

void ResidualPlot::restyle() {
    refresh();
}

// The run in focus comes last, so that it is drawn on top.
std::vector<const Run*> ResidualPlot::runsToShow() const {
    constexpr std::ptrdiff_t mostOthers = 3;
    const Run* focus = m_document.relevantRun(RunKind::Solve);
    std::vector<const Run*> shown;
    if (focus == nullptr) {
        return shown;
    }
    for (const Run& run : m_document.runs()) {
        if (&run != focus && !run.history.empty() &&
            m_document.original(run.matrix) == m_document.original(focus->matrix)) {
            shown.push_back(&run);
        }
    }
    shown.erase(shown.begin(), shown.end() - std::min(mostOthers, std::ssize(shown)));
    shown.push_back(focus);
    return shown;
}

void ResidualPlot::addCurve(const Run& run, const QPen& pen) {
    constexpr std::size_t mostPoints = 2000;
    constexpr double standsForZero = 1e-20;
    QCPGraph* curve = addGraph();
    curve->setName(run.title);
    curve->setPen(pen);
    const std::size_t stride = run.history.size() / mostPoints + 1;
    for (std::size_t k = 0; k < run.history.size(); ++k) {
        if (k % stride == 0 || k + 1 == run.history.size()) {
            curve->addData(static_cast<double>(k), std::max(run.history[k], standsForZero));
        }
    }
}

void ResidualPlot::refresh() {
    clearGraphs();
    const std::vector<const Run*> shown = runsToShow();
    setPlaceholder(shown.empty() ? tr("A solve draws its residual here as it runs.") : QString());
    if (shown.empty()) {
        return;
    }
    const Theme colours = theme();
    for (int k = 0; k < std::ssize(shown); ++k) {
        const int age = static_cast<int>(shown.size()) - 1 - k;
        addCurve(*shown[k], QPen(colours.series(age), age == 0 ? 2 : 1));
    }
    const double tolerance = shown.back()->tolerance;
    m_tolerance->point1->setCoords(0, tolerance);
    m_tolerance->point2->setCoords(1, tolerance);
    m_tolerance->setPen(QPen(colours.faintInk, 1, Qt::DashLine));
    legend->setVisible(shown.size() > 1);

    xAxis->setRange(0, 1);
    yAxis->setRange(tolerance, 1);
    for (int k = 0; k < graphCount(); ++k) {
        graph(k)->rescaleAxes(true);
    }
    yAxis->setRange(yAxis->range().lower / 3, yAxis->range().upper * 2);
    replot(rpQueuedReplot);
}

} // namespace sparsescope::ui
