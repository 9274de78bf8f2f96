#include "ui/views/residual_plot.hpp"
#include "ui/document/qt_text.hpp"

namespace sparsescope::ui {
namespace {

constexpr double standsForZero = 1e-20;

} // namespace

ResidualPlot::ResidualPlot(const Document& document, QWidget* parent)
    : Plot(parent), m_document(document), m_tolerance(new QCPItemStraightLine(this)) {
    setAccessibleName(tr("Residual plot"));
    setToolTip(tr("A line is a method's own residual. Rings are the true one, recomputed from the matrix."));
    setMinimumSize(220, 120);
    yAxis->setLabel(QStringLiteral("|r| / |b|"));
    yAxis->setScaleType(QCPAxis::stLogarithmic);
    usePowerTicks(yAxis, 5);
    axisRect()->setMinimumMargins({4, 10, 16, 4});
    axisRect()->insetLayout()->setMargins({0, 0, 0, 0});
    legend->setIconSize(14, 8);
    legend->setRowSpacing(-1);
    legend->setMargins({4, 2, 4, 2});
    connect(&document, &Document::currentMatrixChanged, this, &ResidualPlot::refresh);
    connect(&document, &Document::currentRunChanged, this, &ResidualPlot::refresh);
    connect(&document, &Document::runsChanged, this, &ResidualPlot::refresh);
    connect(&document, &Document::runChanged, this, &ResidualPlot::refresh);
    setAgainstTime(false);
}

void ResidualPlot::setAgainstTime(bool on) {
    m_againstTime = on;
    if (on) {
        const auto ticker = QSharedPointer<QCPAxisTicker>::create();
        ticker->setTickCount(4);
        xAxis->setTicker(ticker);
        xAxis->setNumberFormat(QStringLiteral("g"));
        xAxis->setNumberPrecision(4);
    } else {
        useWholeTicks(xAxis, 4);
    }
    refresh();
}

void ResidualPlot::restyle() {
    refresh();
}

// The run in focus comes last, so that it is drawn on top.
std::vector<const Run*> ResidualPlot::runsToShow() const {
    constexpr std::ptrdiff_t mostOthers = 3;
    const Run* focus = m_document.relevantRun<SolveRequest>();
    std::vector<const Run*> shown;
    if (focus == nullptr) {
        return shown;
    }
    for (const Run& run : m_document.runs()) {
        if (&run != focus && !run.history().empty() &&
            m_document.source(run.matrix) == m_document.source(focus->matrix)) {
            shown.push_back(&run);
        }
    }
    shown.erase(shown.begin(), shown.end() - std::min(mostOthers, std::ssize(shown)));
    shown.push_back(focus);
    return shown;
}

void ResidualPlot::addCurve(const Run& run, const QPen& pen, bool withTruth) {
    constexpr std::size_t mostPoints = 2000;
    QCPGraph* curve = addGraph();
    curve->setName(toQt(run.title()));
    curve->setPen(pen);
    QCPGraph* truth = withTruth ? addGraph() : nullptr;
    if (truth != nullptr) {
        truth->setName(tr("true residual"));
        truth->setLineStyle(QCPGraph::lsNone);
        truth->setScatterStyle({QCPScatterStyle::ssCircle, theme().ink, 5});
    }
    const std::size_t stride = run.history().size() / mostPoints + 1;
    for (std::size_t k = 0; k < run.history().size(); ++k) {
        const Step& step = run.history()[k];
        const double at = m_againstTime ? step.seconds * m_ticksPerSecond : static_cast<double>(k);
        if (k % stride == 0 || k + 1 == run.history().size()) {
            curve->addData(at, std::max(step.residual, standsForZero));
        }
        if (truth != nullptr && step.true_residual != Step::not_taken && std::isfinite(step.true_residual)) {
            truth->addData(at, std::max(step.true_residual, standsForZero));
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
    const bool quick = std::ranges::all_of(
        shown, [](const Run* run) { return run->history().empty() || run->history().back().seconds < 1; });
    m_ticksPerSecond = quick ? 1000 : 1;
    xAxis->setLabel(!m_againstTime ? tr("iteration") : quick ? tr("milliseconds") : tr("seconds"));
    const Theme colours = theme();
    for (int k = 0; k < std::ssize(shown); ++k) {
        const int age = static_cast<int>(shown.size()) - 1 - k;
        addCurve(*shown[k], QPen(colours.series(age), age == 0 ? 2 : 1), age == 0);
    }
    const double tolerance = std::get<SolveRequest>(shown.back()->request).tolerance;
    m_tolerance->point1->setCoords(0, tolerance);
    m_tolerance->point2->setCoords(1, tolerance);
    m_tolerance->setPen(QPen(colours.faintInk, 1, Qt::DashLine));
    legend->setVisible(true);
    if (shown.size() > 2) { // The names of the runs matter more.
        graph()->removeFromLegend();
    }

    xAxis->setRange(0, m_againstTime ? 1e-3 : 1);
    yAxis->setRange(tolerance, 1);
    for (int k = 0; k < graphCount(); ++k) {
        graph(k)->rescaleAxes(true);
    }
    xAxis->setRangeUpper(xAxis->range().upper * 1.02);
    yAxis->setRange(yAxis->range().lower / 3, yAxis->range().upper * 2);
    placeLegend();
    replot(rpQueuedReplot);
}

// In the corner that fewer points lie in: the curves fall from the top left to the bottom right.
void ResidualPlot::placeLegend() {
    int topRight = 0;
    int bottomLeft = 0;
    const double middle = std::sqrt(yAxis->range().lower * yAxis->range().upper);
    for (int k = 0; k < graphCount(); ++k) {
        for (const QCPGraphData& point : *graph(k)->data()) {
            const bool right = point.key > xAxis->range().center();
            topRight += right && point.value > middle ? 1 : 0;
            bottomLeft += !right && point.value < middle ? 1 : 0;
        }
    }
    axisRect()->insetLayout()->setInsetAlignment(0, topRight > bottomLeft ? Qt::AlignBottom | Qt::AlignLeft
                                                                          : Qt::AlignTop | Qt::AlignRight);
}

} // namespace sparsescope::ui
