#include "ui/views/picture_export.hpp"

#include "engine/core/text.hpp"
#include "ui/views/plot.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace sparsescope::ui {
namespace {

void paintVectors(Plot& plot, QPaintDevice& device) {
    QCPPainter painter(&device);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter);
}

void writePng(Plot& plot, QBuffer& file) {
    constexpr double sharpness = 2;
    if (!plot.toPixmap(0, 0, sharpness).save(&file, "PNG")) {
        refuse("The picture is too large for a PNG file.");
    }
}

void writeSvg(Plot& plot, QBuffer& file) {
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setResolution(plot.logicalDpiY());
    svg.setSize(plot.size());
    svg.setViewBox(plot.rect());
    svg.setTitle(plot.accessibleName());
    svg.setDescription(QStringLiteral("Drawn by SparseScope"));
    paintVectors(plot, svg);
}

void writePdf(Plot& plot, QBuffer& file) {
    QPdfWriter pdf(&file);
    pdf.setCreator(QStringLiteral("SparseScope"));
    pdf.setResolution(plot.logicalDpiY());
    pdf.setPageSize(
        QPageSize(QSizeF(plot.size()) / plot.logicalDpiY(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintVectors(plot, pdf);
}

using PictureWriter = void (*)(Plot&, QBuffer&);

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

void checkPictureName(const QString& path) {
    writerFor(path);
}

QByteArray renderPicture(Plot& plot, const QString& path) {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    writerFor(path)(plot, file);
    return file.data();
}

} // namespace sparsescope::ui
