#pragma once

#include "engine/api/storage.hpp"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace sparsescope::ui {

/// Every kernel that was timed, fastest first, with a bar for its time and the spread of its samples.
class FormatTimings : public QWidget {
    Q_OBJECT

public:
    explicit FormatTimings(QWidget* parent = nullptr);

    void display(const SurveyResult& result);

private:
    QLabel* m_headline;
    QTreeWidget* m_table;
    QLabel* m_method;
};

} // namespace sparsescope::ui
