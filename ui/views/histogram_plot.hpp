#pragma once

#include "ui/document/document.hpp"
#include "ui/jobs/job_lane.hpp"
#include "ui/views/plot.hpp"

namespace sparsescope::ui {

/// How many rows of the selected matrix have each number of entries. Dragging over bars selects their rows.
class HistogramPlot : public Plot {
    Q_OBJECT

public:
    explicit HistogramPlot(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] bool isSelecting() const { return m_lane.isBusy(); }

protected:
    void restyle() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void refresh();
    /// The nearest bar.
    [[nodiscard]] int barAt(QPointF position) const;
    void selectBars(int first, int last);

    Document& m_document;
    QCPBars* m_bars;
    QCPBars* m_brushedBars;
    std::optional<int> m_brushFrom;
    RowRange m_brushed;
    bool m_selects = false; ///< The selection that is being made is its own.
    JobLane m_lane{JobLane::Policy::LatestWins};
};

} // namespace sparsescope::ui
