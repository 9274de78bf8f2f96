#pragma once

#include "engine/analysis/binning.hpp"
#include "ui/theme/theme.hpp"

#include <QAbstractButton>

namespace sparsescope::ui {

/// A button that shows a small sparsity picture, with its text above and some lines below.
class PictureCard : public QAbstractButton {
    Q_OBJECT

public:
    struct Line {
        QString text;
        QColor Theme::* colour = &Theme::ink;
    };

    /// `fill` may be empty.
    explicit PictureCard(BinnedPattern entries, BinnedPattern fill = {}, std::vector<Line> lines = {});

signals:
    void doubleClicked();

protected:
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QImage thumbnail(const Theme& theme) const;

    BinnedPattern m_entries;
    BinnedPattern m_fill;
    std::vector<Line> m_lines;
};

} // namespace sparsescope::ui
