#pragma once

#include "ui/document/document.hpp"
#include "ui/views/plot.hpp"

namespace sparsescope::ui {

/// How many rows of the selected matrix have each number of entries.
class HistogramPlot : public Plot {
    Q_OBJECT

public:
    explicit HistogramPlot(const Document& document, QWidget* parent = nullptr);

protected:
    void restyle() override;

private:
    void refresh();

    const Document& m_document;
    QCPBars* m_bars;
};

} // namespace sparsescope::ui
