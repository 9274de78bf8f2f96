#pragma once

#include "engine/analysis/naming.hpp"

#include <QAbstractTableModel>

namespace sparsescope::ui {

/// The columns and the values of one row: its entries, or all of a dense vector.
class RowModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    struct Row {
        Matrix matrix{};
        Naming naming{};
        std::optional<Index> index{};
        std::optional<Vector> dense{};
    };

    void display(Row row);
    /// The matrix's column for a line of the table.
    [[nodiscard]] Index columnAt(int line) const;
    [[nodiscard]] QModelIndex lineOf(Index column) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// A table cannot scroll through more.
    static constexpr int mostLines = 1'000'000;

private:
    Row m_row;
};

} // namespace sparsescope::ui
