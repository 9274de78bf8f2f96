#include "ui/paper/paper.hpp"

#include "engine/core/text.hpp"
#include "ui/paper/markdown.hpp"
#include "ui/paper/paper_pdf.hpp"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>

namespace sparsescope::ui {
namespace {

QString styleSheet() {
    QFile file(QStringLiteral(":/paper.css"));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

bool namesPdf(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix != u"pdf" && suffix != u"html" && suffix != u"htm") {
        refuse("Cannot write {}: the name must end in .pdf or .html.", path.toStdString());
    }
    return suffix == u"pdf";
}

/// An element that takes the width of its parent.
QString inlineSvg(const Drawing& drawing) {
    static const QRegularExpression sizedStart(QStringLiteral(R"(^.*?<svg width="[^"]*" height="[^"]*")"),
                                               QRegularExpression::DotMatchesEverythingOption);
    return QString::fromUtf8(renderPicture(drawing, QStringLiteral("a.svg")))
        .replace(sizedStart, QStringLiteral("<svg role=\"img\""));
}

QByteArray renderHtml(const QString& title, const std::vector<Paper::Block>& blocks) {
    QString html = QStringLiteral("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                                  "<meta name=\"viewport\" content=\"width=device-width\">\n"
                                  "<title>%1</title>\n<style>\n%2</style>\n</head>\n<body class=\"web\">\n")
                       .arg(title.toHtmlEscaped(), styleSheet());
    for (const Paper::Block& block : blocks) {
        html += !block.picture.paint
                    ? block.html + u'\n'
                    : QStringLiteral("<figure style=\"width:%1%\">%2</figure>\n")
                          .arg(QString::number(qRound(100 * block.share)), inlineSvg(block.picture));
    }
    return (html + QStringLiteral("</body>\n</html>\n")).toUtf8();
}

} // namespace

Paper::Paper(const QString& title, const QString& subtitle) : m_title(title) {
    m_blocks.push_back({QStringLiteral("<h1>%1</h1>").arg(title.toHtmlEscaped())});
    addRemark(subtitle);
}

void Paper::addHeading(const QString& text, Start start) {
    m_blocks.push_back({QStringLiteral("<h2%1>%2</h2>")
                            .arg(start == OnNewPage ? QStringLiteral(" class=\"sheet\"") : QString(),
                                 text.toHtmlEscaped())});
}

void Paper::addText(const QString& text) {
    m_blocks.push_back(
        {QStringLiteral("<p>%1</p>").arg(text.toHtmlEscaped().replace(u'\n', QStringLiteral("<br>")))});
}

void Paper::addRemark(const QString& text) {
    if (!text.isEmpty()) {
        m_blocks.push_back({QStringLiteral("<p class=\"remark\">%1</p>").arg(text.toHtmlEscaped())});
    }
}

void Paper::addMarkdown(const QString& markdown) {
    m_blocks.push_back({markdownToHtml(markdown)});
}

void Paper::addPicture(const Drawing& drawing, double share) {
    m_blocks.push_back({{}, drawing, std::min(share, 1.0)});
}

QByteArray Paper::render(const QString& path) const {
    return namesPdf(path) ? renderPdf(m_title, m_blocks, styleSheet()) : renderHtml(m_title, m_blocks);
}

QStringList paperFilters() {
    return {QObject::tr("PDF document (*.pdf)"), QObject::tr("Web page (*.html)")};
}

void checkPaperName(const QString& path) {
    namesPdf(path);
}

} // namespace sparsescope::ui
