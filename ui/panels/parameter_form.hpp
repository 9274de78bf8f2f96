#pragma once

#include "engine/analysis/facts.hpp"
#include "engine/core/parameter.hpp"

#include <QWidget>

class QComboBox;
class QFormLayout;

namespace sparsescope::ui {

/// A drop-down list that writes to a choice parameter. Its object name is the parameter's name.
QComboBox* makeChoiceBox(const Parameter& parameter, QWidget* parent);

Parameters withoutOption(Parameters parameters, std::string_view name);
/// Only the Reorder panel reads a permutation. The other panels get it with the reordered matrix.
Parameters withoutFileOrdering(Parameters parameters);

/// Editors for some parameters. A good value goes straight to the field that the parameter is bound to.
class ParameterForm : public QWidget {
    Q_OBJECT

public:
    explicit ParameterForm(Parameters parameters, QWidget* parent = nullptr);

    /// Adds a row of the caller's own, above the advanced ones.
    void addRow(const QString& label, QWidget* editor);
    /// Only for a form that has advanced settings already.
    void addAdvancedRow(const QString& label, QWidget* editor);

    /// Disables the options that do not suit this matrix, each with the reason as its tooltip.
    void setFacts(const Facts& facts);

    /// Why the form cannot be used as it stands: a bad value, or an unsuitable choice. Empty if it can.
    [[nodiscard]] QString problem() const;

signals:
    void changed();
    void returnPressed();

private:
    struct Row {
        Parameter parameter;
        QWidget* editor = nullptr;
        QString problem{};

        [[nodiscard]] bool applies() const { return !parameter.applies || parameter.applies(); }
    };

    QWidget* makeEditor(std::size_t row);
    void addAdvancedToggle();
    void showRows();
    void edit(std::size_t row, const QString& text);

    std::vector<Row> m_rows;
    QFormLayout* m_layout;
    int m_plainRows = 0;
    bool m_showsAdvanced = false;
};

} // namespace sparsescope::ui
