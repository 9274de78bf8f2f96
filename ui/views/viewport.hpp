#pragma once

#include <QRectF>

namespace sparsescope::ui {

/// Which part of a matrix a picture shows. In its coordinates, entry (i, j) fills the unit square at (j, i).
/// Cells are square, except that a very thin matrix is stretched until it can be seen.
class Viewport {
public:
    Viewport() = default;
    explicit Viewport(QSizeF matrixSize);

    void setPixels(QSizeF pixels);
    void showAll();
    /// Keeps the point that is at `pixel` there.
    void zoomAt(QPointF pixel, double factor);
    /// As large as fits.
    void show(const QRectF& area);
    void centreOn(QPointF point);
    /// Moves the matrix by so many pixels.
    void drag(QPointF pixels);

    [[nodiscard]] QSizeF pixels() const { return m_pixels; }
    [[nodiscard]] QSizeF cellsPerPixel() const;
    [[nodiscard]] QRectF visible() const;
    [[nodiscard]] QPointF toMatrix(QPointF pixel) const;
    [[nodiscard]] double zoom() const { return m_zoom; }

private:
    [[nodiscard]] double cellsPerPixelForAll() const;
    void keepInView();

    QSizeF m_matrix{1, 1};
    QSizeF m_pixels{1, 1};
    QPointF m_centre{0.5, 0.5};
    double m_zoom = 1;
};

} // namespace sparsescope::ui
