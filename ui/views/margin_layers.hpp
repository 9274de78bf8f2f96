#pragma once

#include "ui/views/pattern_layers.hpp"

// What the sparsity view paints around and over the matrix.
namespace sparsescope::ui {

/// A bar for each bin of rows or columns: solid as far as all of them reach, and pale as far as any does.
class TrackLayer : public SceneLayer {
public:
    TrackLayer(Plot* plot, QCPAxisRect* pattern, QCPAxisRect* area, const PatternScene& scene, Side side);

    /// Gives the axis the range and the ticks of the picture's track.
    void fitAxis() const;

protected:
    void draw(QCPPainter* painter) override;

private:
    [[nodiscard]] QCPAxis* valueAxis() const;
    [[nodiscard]] const Track& track() const;

    Side m_side;
};

class LegendLayer : public SceneLayer {
public:
    using SceneLayer::SceneLayer;

protected:
    void draw(QCPPainter* painter) override;
};

/// The whole matrix, with the part that is in view. It shows once that is much less than all.
class MinimapLayer : public SceneLayer {
public:
    using SceneLayer::SceneLayer;

    /// In the widget's pixels; null while it is hidden.
    [[nodiscard]] QRectF frame() const;
    [[nodiscard]] QPointF toMatrix(QPointF pixel) const;

protected:
    void draw(QCPPainter* painter) override;
};

} // namespace sparsescope::ui
