#pragma once

#include "engine/analysis/comparison.hpp"
#include "engine/io/contents.hpp"
#include "ui/jobs/job_lane.hpp"

#include <QDialog>

class QComboBox;
class QPushButton;

namespace sparsescope::ui {

class ParameterForm;
class SummaryView;

/// Lets the user override what a reader infers, and shows what the file then becomes.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    ImportDialog(const QString& path, QWidget* parent);

    [[nodiscard]] const ReadOptions& options() const { return m_options; }

private:
    void offerVariable(const QString& name);
    void preview();

    QString m_path;
    ReadOptions m_options;
    ParameterForm* m_form = nullptr;
    QComboBox* m_variable;
    SummaryView* m_preview;
    QPushButton* m_open = nullptr;
    int m_latest = 0; ///< A preview that was overtaken is not shown.
    JobLane m_lane{JobLane::Policy::LatestWins};
};

class Workbench;

/// Asks which two matrices to compare, and how closely. It deletes itself when it closes.
class CompareDialog : public QDialog {
    Q_OBJECT

public:
    CompareDialog(Workbench& workbench, QWidget* parent);

private:
    void listMatrices();
    void enableCompare();

    Workbench& m_workbench;
    ComparisonSettings m_settings{.listed = 200};
    QComboBox* m_before;
    QComboBox* m_after;
    ParameterForm* m_form;
    QPushButton* m_compare = nullptr;
};

} // namespace sparsescope::ui
