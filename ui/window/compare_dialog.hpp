#pragma once

#include "engine/analysis/comparison.hpp"

#include <QDialog>

class QComboBox;
class QPushButton;

namespace sparsescope::ui {

class ParameterForm;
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
