#include "ui/views/ordering_gallery.hpp"

#include "engine/operations/summary.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/views/theme.hpp"

#include <QAbstractButton>
#include <QButtonGroup>
#include <QGridLayout>
#include <QLabel>
#include <QPainter>

namespace sparsescope::ui {
namespace {

QImage paintThumbnail(const OrderingReport& report, const Theme& theme) {
    const BinnedPattern& entries = report.entries;
    QImage image(entries.cols.bins(), entries.rows.bins(), QImage::Format_RGB32);
    for (int row = 0; row < image.height(); ++row) {
        for (int column = 0; column < image.width(); ++column) {
            const bool filled = !report.factor.counts.empty() && report.factor.count(row, column) > 0;
            image.setPixelColor(column, row,
                                entries.count(row, column) > 0 ? theme.accent
                                : filled                       ? theme.fillIn
                                                               : theme.paper);
        }
    }
    return image;
}

class Card : public QAbstractButton {
public:
    Card(const OrderingReport& report, bool best, std::function<void()> activate)
        : m_report(report), m_best(best), m_activate(std::move(activate)) {
        const Choice<Ordering>& choice = row_for(orderings(), report.ordering);
        setObjectName(toQt(choice.name));
        setText(toQt(choice.title));
        setCheckable(true);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        setMinimumSize(90, 130);
        m_lines = {
            tr("bandwidth %1").arg(toQt(format_count(report.bandwidth))),
            tr("%1 in the factor").arg(toQt(format_count(report.forecast.nnz))),
            tr("%1, %2").arg(toQt(format_flops(report.forecast.flops)), toQt(format_bytes(report.bytes)))};
        setAccessibleDescription(m_lines.join(QStringLiteral("; ")));
        QStringList tip{toQt(choice.help), toQt(describe_groups(report)),
                        report.fits ? QString() : tr("The factors would not fit in memory.")};
        tip.removeAll(QString());
        setToolTip(tip.join(u'\n'));
    }

protected:
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { m_activate(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        if (isChecked() || hasFocus()) {
            painter.setPen(QPen(theme.accent, 1, isChecked() ? Qt::SolidLine : Qt::DotLine));
            painter.setBrush(blend(theme.paper, theme.accent, isChecked() ? 0.1 : 0));
            painter.drawRect(rect().adjusted(0, 0, -1, -1));
        }
        const int line = fontMetrics().height();
        const QRect room = rect().adjusted(6, line + 4, -6, -3 * line - 6);
        const QImage image = paintThumbnail(m_report, theme);
        QRect frame({}, image.size().scaled(room.size(), Qt::KeepAspectRatio).expandedTo({4, 4}));
        frame.moveCenter(room.center());
        painter.setRenderHint(QPainter::SmoothPixmapTransform, frame.width() < 3 * image.width());
        painter.drawImage(frame, image);
        painter.setPen(blend(theme.paper, theme.ink, 0.35));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(frame);

        const auto write = [&](int top, const QString& words, const QColor& colour) {
            painter.setPen(colour);
            painter.drawText(QRect(0, top, width(), line), Qt::AlignCenter,
                             painter.fontMetrics().elidedText(words, Qt::ElideRight, width() - 4));
        };
        const QColor ofFactor = !m_report.fits ? theme.bad : m_best ? theme.good : theme.ink;
        for (int k = 0; k < m_lines.size(); ++k) {
            write(frame.bottom() + 4 + k * line, m_lines[k], k == 0 ? theme.ink : ofFactor);
        }
        QFont bold = font();
        bold.setBold(true);
        painter.setFont(bold);
        write(frame.top() - line - 2, text(), theme.ink);
    }

private:
    OrderingReport m_report;
    bool m_best;
    std::function<void()> m_activate;
    QStringList m_lines;
};

} // namespace

OrderingGallery::OrderingGallery(QWidget* parent)
    : QWidget(parent), m_grid(new QGridLayout), m_cards(new QButtonGroup(this)), m_legend(new QLabel) {
    setAccessibleName(tr("Orderings"));
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_grid->setSpacing(2);
    m_legend->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->addLayout(m_grid, 1);
    layout->addWidget(m_legend);
    connect(m_cards, &QButtonGroup::idClicked, this,
            [this](int id) { emit chosen(static_cast<Ordering>(id)); });
}

void OrderingGallery::display(const std::vector<OrderingReport>& reports, const Facts& facts) {
    qDeleteAll(m_cards->buttons());
    constexpr int across = 4;
    const Count least = least_fill(reports).forecast.nnz;
    for (int k = 0; k < std::ssize(reports); ++k) {
        auto* card = new Card(reports[k], reports[k].forecast.nnz == least, [this] { emit activated(); });
        m_cards->addButton(card, static_cast<int>(reports[k].ordering));
        m_grid->addWidget(card, k / across, k % across);
    }
    const bool drawn = std::ranges::none_of(
        reports, [](const OrderingReport& report) { return report.factor.counts.empty(); });
    m_legend->setText(
        !facts.square()
            ? tr("The figures are forecasts for QR's R. Green is the least.")
            : tr("Orange is fill-in%1, and green the least. The figures are forecasts for Cholesky's L%2.")
                  .arg(drawn ? QString() : tr(" (left out where it is huge)"),
                       facts.hermitian ? QString() : tr(" of A + A'; LU takes about twice as much")));
}

} // namespace sparsescope::ui
