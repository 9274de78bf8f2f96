#include "ui/paper/markdown.hpp"

#include <QTextBlock>
#include <QTextDocument>

namespace sparsescope::ui {
namespace {

QString inlineHtml(const QTextBlock& block) {
    QString html;
    for (QTextBlock::iterator piece = block.begin(); !piece.atEnd(); ++piece) {
        const QTextCharFormat format = piece.fragment().charFormat();
        QString text = format.isImageFormat() ? QString() : piece.fragment().text().toHtmlEscaped();
        const bool code = format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies);
        for (const auto& [wanted, tag] : {std::pair(code, "code"),
                                          {format.fontItalic(), "i"},
                                          {format.fontWeight() > QFont::Normal, "b"}}) {
            text = wanted ? QStringLiteral("<%1>%2</%1>").arg(QLatin1String(tag), text) : text;
        }
        html += text;
    }
    return html;
}

} // namespace

QString markdownToHtml(const QString& markdown) {
    QTextDocument document;
    document.setMarkdown(markdown, {QTextDocument::MarkdownDialectCommonMark, QTextDocument::MarkdownNoHTML});
    QString html;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.textList() != nullptr) {
            html += QStringLiteral("<ul><li>%1</li></ul>").arg(inlineHtml(block));
        } else if (!block.text().isEmpty()) {
            html += QStringLiteral("<p>%1</p>").arg(inlineHtml(block));
        }
    }
    return html.remove(QStringLiteral("</ul><ul>"));
}

} // namespace sparsescope::ui
