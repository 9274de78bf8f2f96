#pragma once

#include "ui/document/document.hpp"
#include "ui/views/plot.hpp"

namespace sparsescope::ui {

/// The residual against the iteration, live, for the latest solves with the selected matrix.
class ResidualPlot : public Plot {
    Q_OBJECT

public:
    explicit ResidualPlot(const Document& document, QWidget* parent = nullptr);

protected:
    void restyle() override;

private:
    [[nodiscard]] std::vector<const Run*> runsToShow() const;
    void refresh();
    void addCurve(const Run& run, const QPen& pen);

    const Document& m_document;
    QCPItemStraightLine* m_tolerance;
};

} // namespace sparsescope::ui
