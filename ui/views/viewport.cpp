#include "ui/views/viewport.hpp"

#include <algorithm>

namespace sparsescope::ui {

Viewport::Viewport(QSizeF matrixSize) : m_matrix(matrixSize.expandedTo({1, 1})) {
    showAll();
}

void Viewport::setPixels(QSizeF pixels) {
    m_pixels = pixels.expandedTo({1, 1});
    keepInView();
}

void Viewport::showAll() {
    m_zoom = 1;
    keepInView();
}

void Viewport::zoomAt(QPointF pixel, double factor) {
    const QPointF anchor = toMatrix(pixel);
    m_zoom *= factor;
    keepInView();
    m_centre += anchor - toMatrix(pixel);
    keepInView();
}

void Viewport::show(const QRectF& area) {
    m_zoom =
        cellsPerPixelForAll() / std::max(area.width() / m_pixels.width(), area.height() / m_pixels.height());
    centreOn(area.center());
}

void Viewport::centreOn(QPointF point) {
    m_centre = point;
    keepInView();
}

void Viewport::drag(QPointF pixels) {
    m_centre -= toMatrix(pixels) - toMatrix({});
    keepInView();
}

double Viewport::cellsPerPixelForAll() const {
    return std::max(m_matrix.width() / m_pixels.width(), m_matrix.height() / m_pixels.height());
}

QSizeF Viewport::cellsPerPixel() const {
    constexpr double leastShareOfView = 0.1;
    const double square = cellsPerPixelForAll() / m_zoom;
    return {std::min(square, m_matrix.width() / m_pixels.width() / leastShareOfView),
            std::min(square, m_matrix.height() / m_pixels.height() / leastShareOfView)};
}

QRectF Viewport::visible() const {
    const QSizeF scale = cellsPerPixel();
    QRectF area(0, 0, m_pixels.width() * scale.width(), m_pixels.height() * scale.height());
    area.moveCenter(m_centre);
    return area;
}

QPointF Viewport::toMatrix(QPointF pixel) const {
    const QSizeF scale = cellsPerPixel();
    return visible().topLeft() + QPointF(pixel.x() * scale.width(), pixel.y() * scale.height());
}

void Viewport::keepInView() {
    constexpr double largestCell = 80;
    m_zoom = std::clamp(m_zoom, 1.0, std::max(1.0, cellsPerPixelForAll() * largestCell));
    // A side that is shorter than the view may slide within it, so that a zoom can hold its anchor.
    const auto clampCentre = [this](double centre, double shown, double size) {
        const double slack = m_zoom == 1 ? 0 : std::abs(size - shown) / 2;
        return std::clamp(centre, size / 2 - slack, size / 2 + slack);
    };
    const QSizeF shown = visible().size();
    m_centre = {clampCentre(m_centre.x(), shown.width(), m_matrix.width()),
                clampCentre(m_centre.y(), shown.height(), m_matrix.height())};
}

} // namespace sparsescope::ui
