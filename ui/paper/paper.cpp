#include "ui/paper/paper.hpp"

#include "engine/core/text.hpp"
#include "ui/paper/markdown.hpp"

#include "ui/document/resources.hpp"
#include <QFileInfo>
#include <QRegularExpression>

namespace sparsescope::ui {
namespace {

QString styleSheet() {
    return QString::fromUtf8(readResource("paper.css"));
}

QString element(const char* tag, const char* attributes, const QString& text) {
    return QStringLiteral("<%1 %2>%3</%1>")
        .arg(QLatin1String(tag), QLatin1String(attributes), text.toHtmlEscaped());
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

void Paper::addChapter(const QString& text) {
    m_blocks.push_back({element("h1", R"(class="sheet")", text)});
}

void Paper::addSubheading(const QString& text) {
    m_blocks.push_back({element("h3", "", text)});
}

void Paper::addCode(const QString& text) {
    m_blocks.push_back({element("pre", "", text)});
}

void Paper::addPoints(const Pairs& points) {
    for (const auto& [lead, text] : points) {
        m_blocks.push_back(
            {QStringLiteral("<p><b>%1.</b> %2</p>").arg(lead.toHtmlEscaped(), text.toHtmlEscaped())});
    }
}

void Paper::addPairs(Pairs pairs, int across) {
    std::erase_if(pairs, [](const auto& pair) { return pair.second.isEmpty(); });
    const std::size_t lines = (pairs.size() + across - 1) / across;
    QString html;
    for (std::size_t line = 0; line < lines; ++line) {
        html += u"<tr>";
        for (std::size_t k = line; k < pairs.size(); k += lines) {
            html += element("td", R"(class="label" width="18%")", pairs[k].first) +
                    element("td", across == 1 ? R"(width="82%")" : R"(width="32%")", pairs[k].second);
        }
        html += u"</tr>\n";
    }
    if (lines > 0) {
        m_blocks.push_back(
            {QStringLiteral(R"(<table width="100%" cellspacing="0">)") + html + QStringLiteral("</table>")});
    }
}

void Paper::addTable(const std::vector<Column>& columns) {
    if (columns.empty()) {
        return;
    }
    const auto row = [&](const char* tag, const std::function<QString(const Column&)>& text) {
        QString cells;
        for (const Column& column : columns) {
            cells += element(tag, column.figures ? R"(class="figure" align="right")" : R"(align="left")",
                             text(column));
        }
        return QStringLiteral("<tr>%1</tr>\n").arg(cells);
    };
    QString html = QStringLiteral(R"(<table class="ruled" width="100%" cellspacing="0"><thead>)") +
                   row("th", &Column::title) + QStringLiteral("</thead>");
    for (qsizetype line = 0; line < columns.front().cells.size(); ++line) {
        html += row("td", [line](const Column& column) { return column.cells[line]; });
    }
    m_blocks.push_back({html + QStringLiteral("</table>")});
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
