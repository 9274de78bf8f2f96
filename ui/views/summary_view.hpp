#pragma once

#include "engine/present/summary.hpp"

#include <QLabel>

namespace sparsescope::ui {

/// Labelled figures, with notes. The text can be selected, and each label explains itself.
class SummaryView : public QLabel {
    Q_OBJECT

public:
    explicit SummaryView(QWidget* parent = nullptr);

    enum Order { NotesLast, NotesFirst };

    /// A status colours the first figure.
    void display(const Summary& summary, const QStringList& notes = {}, std::optional<Status> status = {},
                 Order order = NotesLast);

protected:
    void changeEvent(QEvent* event) override;

private:
    void compose();

    Summary m_summary;
    QStringList m_notes;
    std::optional<Status> m_status;
    Order m_order = NotesLast;
};

} // namespace sparsescope::ui
