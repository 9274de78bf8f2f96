#pragma once

#include "ui/views/picture_export.hpp"

#include <vector>

namespace sparsescope::ui {

/// A document for people to read, written as a PDF or as one HTML file. All that it is given stays text.
class Paper {
public:
    enum Start { Here, OnNewPage };

    Paper(const QString& title, const QString& subtitle);

    void addHeading(const QString& text, Start start = Here);
    /// It starts a page.
    void addChapter(const QString& text);
    void addSubheading(const QString& text);
    void addText(const QString& text);
    void addCode(const QString& text);

    using Pairs = std::vector<std::pair<QString, QString>>;
    /// A paragraph for each, which the first text leads in bold.
    void addPoints(const Pairs& points);
    /// Labels and values, in so many columns. Those without a value are left out.
    void addPairs(Pairs pairs, int across);

    struct Column {
        QString title;
        QStringList cells{};
        bool figures = false;
    };
    void addTable(const std::vector<Column>& columns);
    /// In smaller, fainter type.
    void addRemark(const QString& text);
    void addMarkdown(const QString& markdown);
    /// `share` is of the width of the page.
    void addPicture(const Drawing& drawing, double share = 1);

    /// The contents of a file of the kind that `path` names.
    [[nodiscard]] QByteArray render(const QString& path) const;

    struct Block {
        QString html{};    ///< In the subset that Qt's rich text has.
        Drawing picture{}; ///< In its place, if it can paint.
        double share = 1;
    };

private:
    QString m_title;
    std::vector<Block> m_blocks;
};

/// For a file dialog.
QStringList paperFilters();
/// Refuses a name that does not end in .pdf or .html.
void checkPaperName(const QString& path);

/// Numbered A4 pages, with text as text and pictures as vectors.
QByteArray renderPdf(const QString& title, const std::vector<Paper::Block>& blocks,
                     const QString& styleSheet);

} // namespace sparsescope::ui
