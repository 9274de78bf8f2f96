#pragma once

#include "ui/models/runs_model.hpp"

#include <QTreeView>

namespace sparsescope::ui {

/// The table of runs. Choosing one selects it and its matrix.
class RunsTable : public QTreeView {
    Q_OBJECT

public:
    explicit RunsTable(Document& document, QWidget* parent = nullptr);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void showSelection();

    Document& m_document;
    RunsModel* m_model;
};

} // namespace sparsescope::ui
