#include "ui/paper/paper.hpp"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextTable>
#include <qcustomplot.h>

namespace sparsescope::ui {
namespace {

constexpr int dpi = 96;
constexpr double footerHeight = 28;

/// Stands in for Qt's handler of images. An image's name is the number of its block.
class PictureHandler : public QObject, public QTextObjectInterface {
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)

public:
    PictureHandler(const std::vector<Paper::Block>& blocks, QCPPainter& painter, double pageWidth)
        : m_blocks(blocks), m_painter(painter), m_pageWidth(pageWidth) {}

    QSizeF intrinsicSize(QTextDocument* /*document*/, int /*position*/, const QTextFormat& format) override {
        const Paper::Block& block = blockFor(format);
        return QSizeF(block.picture.size) * (block.share * (m_pageWidth - 1) / block.picture.size.width());
    }

    void drawObject(QPainter* /*same*/, const QRectF& rect, QTextDocument* /*document*/, int /*position*/,
                    const QTextFormat& format) override {
        const Drawing& picture = blockFor(format).picture;
        if (!m_painter.clipBoundingRect().contains(rect.center())) {
            return; // It is on another page.
        }
        const double scale = rect.width() / picture.size.width();
        m_painter.save();
        m_painter.translate(rect.topLeft());
        m_painter.scale(scale, scale);
        picture.paint(m_painter);
        m_painter.restore();
    }

private:
    [[nodiscard]] const Paper::Block& blockFor(const QTextFormat& format) const {
        return m_blocks.at(format.toImageFormat().name().toUInt());
    }

    const std::vector<Paper::Block>& m_blocks;
    QCPPainter& m_painter;
    double m_pageWidth;
};

/// Moves a heading to the next page if nothing follows it on its own, or if it is low there and its section
/// runs over.
void keepHeadingsWithText(QTextDocument& document) {
    const double height = document.pageSize().height();
    const auto placeOf = [&](const QTextBlock& block) { // In pages.
        const QTextLayout* lines = block.layout();
        const double top = document.documentLayout()->blockBoundingRect(block).top();
        return (top + (lines->lineCount() > 0 ? lines->lineAt(0).y() : 0)) / height;
    };
    for (QTextBlock block = document.begin(); block.next().isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() < 2) {
            continue;
        }
        QTextBlock last = block.next();
        while (last.next().isValid() && last.next().blockFormat().headingLevel() == 0) {
            last = last.next();
        }
        constexpr double low = 0.55;
        const double place = placeOf(block);
        if (qFloor(place) < qFloor(placeOf(place - qFloor(place) > low ? last : block.next()))) {
            QTextBlockFormat format;
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            QTextCursor(block).mergeBlockFormat(format);
            document.setPageSize(document.pageSize()); // Qt's partial layout would lose what follows a table.
        }
    }
}

void drawFooter(QPainter& painter, const QRectF& rect, const QString& title, int page, int pages) {
    QFont small;
    small.setPixelSize(10);
    painter.setFont(small);
    painter.setPen(QColor(0x666666));
    painter.drawText(rect, Qt::AlignLeft | Qt::AlignBottom,
                     QFontMetricsF(small).elidedText(title, Qt::ElideMiddle, 0.8 * rect.width()));
    painter.drawText(rect, Qt::AlignRight | Qt::AlignBottom, QStringLiteral("%1 / %2").arg(page).arg(pages));
}

} // namespace

QByteArray renderPdf(const QString& title, const std::vector<Paper::Block>& blocks,
                     const QString& styleSheet) {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&file);
    pdf.setCreator(QStringLiteral("SparseScope"));
    pdf.setTitle(title);
    pdf.setResolution(dpi);
    pdf.setPageLayout(
        {QPageSize(QPageSize::A4), QPageLayout::Portrait, {18, 16, 18, 12}, QPageLayout::Millimeter});
    const QSizeF page(pdf.width(), pdf.height() - footerHeight);
    QCPPainter painter(&pdf);
    keepVectors(painter);

    QString html;
    for (std::size_t k = 0; k < blocks.size(); ++k) {
        html += blocks[k].picture.paint ? QStringLiteral("<p class=\"picture\"><img src=\"%1\"></p>").arg(k)
                                        : blocks[k].html;
    }
    PictureHandler pictures(blocks, painter, page.width());
    QTextDocument document;
    QFont font;
    font.setPixelSize(13);
    font.setStyleStrategy(QFont::PreferNoShaping); // A ligature would spoil a checksum that is copied.
    font.setHintingPreference(QFont::PreferNoHinting);
    document.setDefaultFont(font);
    document.setUseDesignMetrics(true);
    document.setDocumentMargin(0);
    document.documentLayout()->setPaintDevice(&pdf);
    document.documentLayout()->registerHandler(QTextFormat::ImageObject, &pictures);
    document.setDefaultStyleSheet(styleSheet);
    document.setHtml(html);
    document.setPageSize(page);
    keepHeadingsWithText(document);

    for (int number = 0; number < document.pageCount(); ++number) {
        if (number > 0) {
            pdf.newPage();
        }
        QAbstractTextDocumentLayout::PaintContext context;
        context.clip = {QPointF(0, number * page.height()), page};
        context.palette.setColor(QPalette::Text, Qt::black);
        painter.save();
        painter.translate(-context.clip.topLeft());
        painter.setClipRect(context.clip);
        document.documentLayout()->draw(&painter, context);
        painter.restore();
        drawFooter(painter, {0, page.height(), page.width(), footerHeight}, title, number + 1,
                   document.pageCount());
    }
    painter.end();
    return file.data();
}

} // namespace sparsescope::ui

#include "paper_pdf.moc"
