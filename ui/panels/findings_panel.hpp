#pragma once

#include "ui/jobs/workbench.hpp"

#include <QScrollArea>

namespace sparsescope::ui {

/// A card for each finding on the selected matrix. A click shows its rows, and its button applies the remedy.
class FindingsPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit FindingsPanel(Workbench& workbench, QWidget* parent = nullptr);

signals:
    void chosen(const sparsescope::Finding& finding);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    QWidget* makeCard(const Finding& finding, const MatrixItem& item);
    [[nodiscard]] static QStringList remarksOn(const MatrixItem& item);

    Workbench& m_workbench;
};

} // namespace sparsescope::ui
