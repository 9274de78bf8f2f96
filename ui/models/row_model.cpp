#include "ui/models/row_model.hpp"

#include "engine/core/text.hpp"
#include "ui/document/qt_text.hpp"

#include <QFont>

namespace sparsescope::ui {

void RowModel::display(Row row) {
    beginResetModel();
    m_row = std::move(row);
    endResetModel();
}

Index RowModel::columnAt(int line) const {
    return m_row.dense ? line : m_row.matrix.pattern().row(*m_row.index)[line];
}

QModelIndex RowModel::lineOf(Index column) const {
    const Pattern& pattern = m_row.matrix.pattern();
    const Index at = pattern.find(*m_row.index, column);
    return index(m_row.dense ? column : at == Pattern::absent ? -1 : at - pattern.row_start[*m_row.index], 0);
}

int RowModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid() || !m_row.index) {
        return 0;
    }
    return std::min(mostLines,
                    m_row.dense ? m_row.dense->size() : m_row.matrix.pattern().row_length(*m_row.index));
}

int RowModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 2;
}

QVariant RowModel::data(const QModelIndex& cell, int role) const {
    const Index column = columnAt(cell.row());
    if (role == Qt::FontRole && column == m_row.index) {
        QFont diagonal;
        diagonal.setBold(true);
        return diagonal;
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    if (cell.column() == 0) {
        return QStringLiteral("%1  %2")
            .arg(m_row.naming.origin().shown(column))
            .arg(toQt(m_row.naming.name(Side::columns, column)))
            .trimmed();
    }
    return toQt(format_value(
        m_row.dense ? (*m_row.dense)[column]
                    : m_row.matrix.values()[m_row.matrix.pattern().row_start[*m_row.index] + cell.row()]));
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? (section == 0 ? tr("Column") : tr("Value"))
               : QVariant();
}

} // namespace sparsescope::ui
