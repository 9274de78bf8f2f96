#pragma once

#include "ui/document/document.hpp"
#include "ui/views/plot.hpp"

namespace sparsescope::ui {

/// The selected run's time by phase.
class TimingPlot : public Plot {
    Q_OBJECT

public:
    explicit TimingPlot(const Document& document, QWidget* parent = nullptr);

protected:
    void restyle() override;

private:
    void refresh();

    const Document& m_document;
    QCPBars* m_bars;
};

} // namespace sparsescope::ui
