#pragma once

#include "ui/document/document.hpp"
#include "ui/views/plot.hpp"

namespace sparsescope::ui {

/// The residual against the iteration or the time, live, for the latest solves with the selected matrix.
class ResidualPlot : public Plot {
    Q_OBJECT

public:
    explicit ResidualPlot(const Document& document, QWidget* parent = nullptr);

    void setAgainstTime(bool on);

protected:
    void restyle() override;

private:
    [[nodiscard]] std::vector<const Run*> runsToShow() const;
    void refresh();
    void placeLegend();
    void addCurve(const Run& run, const QPen& pen, bool withTruth);

    const Document& m_document;
    QCPItemStraightLine* m_tolerance;
    bool m_againstTime = false;
    double m_ticksPerSecond = 1;
};

} // namespace sparsescope::ui
