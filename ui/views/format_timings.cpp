#include "ui/views/format_timings.hpp"

#include "engine/present/summary.hpp"
#include "engine/storage/formats.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/theme/theme.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sparsescope::ui {
namespace {

enum Column { Name, Kernel, Bar, Time, Flops, Copy, Repaid, ColumnCount };

/// The times are shares of the column's width.
enum BarRole { Median = Qt::UserRole, Fastest, Slowest, IsOurs };

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const Theme theme(option.palette);
        const QRectF room = QRectF(option.rect).adjusted(4, 3, -12, -3);
        const auto at = [&](BarRole role) {
            return room.left() + room.width() * std::min(1.0, index.data(role).toDouble());
        };
        painter->save();
        painter->fillRect(QRectF(room.topLeft(), QPointF(at(Median), room.bottom())),
                          index.data(IsOurs).toBool() ? theme.accent : theme.series(1));
        painter->setPen(theme.ink);
        if (index.data(Median).toDouble() > 1) {
            painter->drawText(option.rect, Qt::AlignRight | Qt::AlignVCenter, QStringLiteral("»"));
        } else {
            painter->drawLine(QLineF(at(Fastest), room.center().y(), at(Slowest), room.center().y()));
            for (const BarRole end : {Fastest, Slowest}) {
                painter->drawLine(QLineF(at(end), room.top() + 2, at(end), room.bottom() - 3));
            }
        }
        painter->restore();
    }
};

void addRow(QTreeWidget* table, const FormatReport& format, const ProductTime& time, double fullWidth,
            double copyBandwidth) {
    auto* row = new QTreeWidgetItem(
        table, {toQt(storage_title(format.storage)),
                toQt(kernel_title(time.kernel)),
                {},
                time.correct ? toQt(format_seconds(time.seconds)) : FormatTimings::tr("wrong"),
                QString::number(time.flops / 1e9, 'f', 1),
                QStringLiteral("%1%").arg(qRound(100 * time.bandwidth / copyBandwidth)),
                &time == format.product() ? toQt(describe_repayment(format)) : QString()});
    row->setData(Bar, Median, time.seconds / fullWidth);
    row->setData(Bar, Fastest, time.fastest / fullWidth);
    row->setData(Bar, Slowest, time.slowest / fullWidth);
    row->setData(Bar, IsOurs, time.kernel == own_kernel);
    row->setToolTip(Bar, FormatTimings::tr("From %1 to %2.")
                             .arg(toQt(format_seconds(time.fastest)), toQt(format_seconds(time.slowest))));
    row->setToolTip(
        Repaid, FormatTimings::tr("Converting took %1.").arg(toQt(format_seconds(format.convert_seconds))));
    row->setSizeHint(Bar, {0, table->fontMetrics().height() + 3});
    for (int column = Time; column < ColumnCount; ++column) {
        row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
}

} // namespace

FormatTimings::FormatTimings(QWidget* parent)
    : QWidget(parent), m_headline(new QLabel), m_table(new QTreeWidget), m_method(new QLabel) {
    QFont bold = font();
    bold.setBold(true);
    m_headline->setFont(bold);
    m_method->setObjectName("timed");
    for (QLabel* label : {m_headline, m_method}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    m_table->setObjectName("timings");
    m_table->setAccessibleName(tr("Timings of the formats"));
    m_table->setHeaderLabels({tr("Format"),
                              tr("Kernel"),
                              tr("Time, with its spread"),
                              {},
                              tr("GFLOP/s"),
                              tr("Of copy"),
                              tr("Repaid after")});
    m_table->headerItem()->setToolTip(
        Copy, tr("The bandwidth of moving the matrix and the vectors once, as a share of the copy bandwidth. "
                 "It exceeds 100% if they stay in a cache."));
    m_table->headerItem()->setToolTip(Repaid, tr("How many products repay converting from CSR."));
    m_table->setRootIsDecorated(false);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setItemDelegateForColumn(Bar, new BarDelegate(m_table));
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setSectionResizeMode(Bar, QHeaderView::Stretch);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_headline);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_method);
}

void FormatTimings::display(const SurveyResult& result) {
    std::vector<std::pair<const FormatReport*, const ProductTime*>> rows;
    for (const FormatReport& format : result.formats) {
        for (const ProductTime& time : format.kernels) {
            rows.emplace_back(&format, &time);
        }
    }
    std::ranges::sort(rows, {},
                      [](const auto& row) { return std::pair(!row.second->correct, row.second->seconds); });
    m_headline->setText(toQt(describe_recommendation(result)));
    m_method->setText(toQt(describe_timed_product(result)));
    m_table->clear();
    for (const auto& [format, time] : rows) {
        // One hopeless format must not flatten the bars of the others.
        addRow(m_table, *format, *time,
               std::min(rows.back().second->slowest, 6 * rows.front().second->seconds),
               result.copy_bandwidth);
    }
}

} // namespace sparsescope::ui
