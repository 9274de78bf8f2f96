#pragma once

#include <QWidget>

class QComboBox;
class QSpinBox;
class QToolButton;

namespace sparsescope::ui {

class Workbench;

/// Chooses between this machine and MPI ranks, for solves and races alike.
class RanksChoice : public QWidget {
    Q_OBJECT

public:
    explicit RanksChoice(Workbench& workbench);

    /// Keeps the ranks' settings in view while this machine is chosen.
    void setRanksJoin(bool join);
    /// Why ranks that are needed cannot be started; empty otherwise.
    [[nodiscard]] QString obstacle() const;

private:
    void follow();
    [[nodiscard]] bool needsRanks() const;

    Workbench& m_workbench;
    QComboBox* m_place;
    QSpinBox* m_ranks;
    QToolButton* m_settings;
    bool m_ranksJoin = false;
};

} // namespace sparsescope::ui
