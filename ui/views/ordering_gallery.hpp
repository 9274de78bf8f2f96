#pragma once

#include "engine/api/reorder.hpp"

#include <QWidget>

class QButtonGroup;
class QGridLayout;
class QLabel;

namespace sparsescope::ui {

/// The orderings side by side: a thumbnail of each with its fill-in, and its forecast.
class OrderingGallery : public QWidget {
    Q_OBJECT

public:
    static constexpr int thumbnailBins = 140;

    explicit OrderingGallery(QWidget* parent = nullptr);

    void display(const std::vector<OrderingReport>& reports, const Facts& facts);

signals:
    void chosen(sparsescope::Ordering ordering);
    /// By a double click.
    void activated();

private:
    QGridLayout* m_grid;
    QButtonGroup* m_cards;
    QLabel* m_legend;
};

} // namespace sparsescope::ui
