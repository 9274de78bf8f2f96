#pragma once

#include "engine/operations/summary.hpp"

#include <QLabel>

namespace sparsescope::ui {

/// Labelled figures, and notes below them. The text can be selected, and each label explains itself.
class SummaryView : public QLabel {
    Q_OBJECT

public:
    explicit SummaryView(QWidget* parent = nullptr);

    /// A status colours the first figure.
    void display(const Summary& summary, const QStringList& notes = {}, std::optional<Status> status = {});

protected:
    void changeEvent(QEvent* event) override;

private:
    void compose();

    Summary m_summary;
    QStringList m_notes;
    std::optional<Status> m_status;
};

} // namespace sparsescope::ui
