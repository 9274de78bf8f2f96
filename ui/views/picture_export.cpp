#include "ui/views/picture_export.hpp"

#include "engine/core/text.hpp"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <qcustomplot.h>

namespace sparsescope::ui {
namespace {

void paintVectors(const Drawing& drawing, QPaintDevice& device) {
    QCPPainter painter(&device);
    keepVectors(painter);
    drawing.paint(painter);
}

void writePng(const Drawing& drawing, QBuffer& file) {
    constexpr int sharpness = 2;
    QImage image(drawing.size * sharpness, QImage::Format_RGB32);
    if (!image.isNull()) {
        image.fill(Qt::white);
        QCPPainter painter(&image);
        painter.setModes(QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
        painter.scale(sharpness, sharpness);
        drawing.paint(painter);
    }
    if (!image.save(&file, "PNG")) {
        refuse("The picture is too large for a PNG file.");
    }
}

void writeSvg(const Drawing& drawing, QBuffer& file) {
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setResolution(drawing.dpi);
    svg.setSize(drawing.size);
    svg.setViewBox(QRect({}, drawing.size));
    svg.setTitle(drawing.title.toHtmlEscaped());
    svg.setDescription(QStringLiteral("Drawn by SparseScope"));
    paintVectors(drawing, svg);
}

void writePdf(const Drawing& drawing, QBuffer& file) {
    QPdfWriter pdf(&file);
    pdf.setCreator(QStringLiteral("SparseScope"));
    pdf.setResolution(drawing.dpi);
    pdf.setPageSize(
        QPageSize(QSizeF(drawing.size) / drawing.dpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintVectors(drawing, pdf);
}

using PictureWriter = void (*)(const Drawing&, QBuffer&);

PictureWriter writerFor(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    for (const auto& [known, writer] :
         {std::pair<QStringView, PictureWriter>{u"png", writePng}, {u"svg", writeSvg}, {u"pdf", writePdf}}) {
        if (suffix == known) {
            return writer;
        }
    }
    refuse("Cannot write {}: a picture's name must end in .png, .svg or .pdf.", path.toStdString());
}

} // namespace

Drawing drawingOf(const QString& title, QSize size, const std::function<void(QPainter&)>& paint) {
    return {.title = title, .size = size, .paint = [paint](QCPPainter& painter) { paint(painter); }};
}

Drawing drawingOf(QWidget& widget) {
    return {widget.accessibleName(), widget.size(), widget.logicalDpiY(), [&widget](QCPPainter& painter) {
                if (auto* plot = qobject_cast<QCustomPlot*>(&widget)) {
                    plot->toPainter(&painter);
                } else {
                    widget.render(&painter);
                }
            }};
}

QStringList pictureFilters() {
    return {QObject::tr("PNG image (*.png)"), QObject::tr("SVG drawing (*.svg)"),
            QObject::tr("PDF document (*.pdf)")};
}

void checkPictureName(const QString& path) {
    writerFor(path);
}

QByteArray renderPicture(const Drawing& drawing, const QString& path) {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    writerFor(path)(drawing, file);
    return file.data();
}

void keepVectors(QCPPainter& painter) {
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
}

} // namespace sparsescope::ui
