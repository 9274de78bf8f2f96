#pragma once

#include "engine/analysis/binning.hpp"
#include "engine/storage/storage.hpp"
#include "ui/views/plot.hpp"

// What the sparsity view paints. On its axes, entry (i, j) is centred at (j + 1, i + 1).
namespace sparsescope::ui {

/// A binned part of a matrix, with its image.
struct PatternPicture {
    BinnedPattern bins;
    QImage image;
    /// The same for the blocks that are stored, if a form of blocks is shown closely enough.
    BinnedPattern blocks{};
    QImage blockImage{};
    bool showsFill = false;
};

/// One pixel for each bin, coloured by the logarithm of its count. Any thread may call it.
PatternPicture paintPicture(BinnedPattern bins, const Theme& theme);

/// Recolours the bins that are empty in `beforeFill`, which has the same axes.
void paintFill(PatternPicture& picture, const BinnedPattern& beforeFill, const Theme& theme);

/// `blocks` has a bin for each block. Where no entry covers a stored block, it is padding.
void paintBlocks(PatternPicture& picture, BinnedPattern blocks, const Theme& theme);

/// What the layers show. The view owns it.
struct PatternScene {
    Index rows = 0;
    Index cols = 0;
    std::optional<Storage> storage{};
    std::optional<RowRange> selectedRows{};
    std::shared_ptr<const PatternPicture> picture{};
};

class SceneLayer : public QCPLayerable {
public:
    SceneLayer(Plot* plot, QCPAxisRect* area, const PatternScene& scene);

protected:
    [[nodiscard]] QRect clipRect() const override;
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override;
    /// The pixel at which a row or a column begins.
    [[nodiscard]] double rowEdge(double row) const;
    [[nodiscard]] double columnEdge(double column) const;

    void drawSelection(QCPPainter* painter, const QRectF& view) const;

    [[nodiscard]] Theme theme() const { return m_plot->theme(); }
    [[nodiscard]] QCPAxisRect* area() const { return m_area; }
    [[nodiscard]] const PatternScene& scene() const { return m_scene; }

private:
    Plot* m_plot;
    QCPAxisRect* m_area;
    const PatternScene& m_scene;
};

class PatternLayer : public SceneLayer {
public:
    using SceneLayer::SceneLayer;

protected:
    void draw(QCPPainter* painter) override;

private:
    void drawBins(QCPPainter* painter, const QRectF& frame, const BinnedPattern& bins, const QImage& image,
                  bool smooth) const;
    void drawRules(QCPPainter* painter, const QRectF& frame, Index everyRows, Index everyColumns) const;
};

/// A bar for each bin of rows: solid to its shortest row, and pale on to its longest.
class RowLengthLayer : public SceneLayer {
public:
    using SceneLayer::SceneLayer;

protected:
    void draw(QCPPainter* painter) override;
};

} // namespace sparsescope::ui
