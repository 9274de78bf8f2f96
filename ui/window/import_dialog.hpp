#pragma once

#include "engine/io/contents.hpp"
#include "ui/jobs/job_lane.hpp"

#include <QDialog>

class QComboBox;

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

} // namespace sparsescope::ui
