#include "ui/panels/ranks_choice.hpp"

#include "ui/jobs/workbench.hpp"
#include "ui/panels/cluster_dialog.hpp"

#include <QComboBox>
#include <QHBoxLayout>
#include <QSpinBox>
#include <QToolButton>

namespace sparsescope::ui {

RanksChoice::RanksChoice(Workbench& workbench)
    : m_workbench(workbench), m_place(new QComboBox), m_ranks(new QSpinBox), m_settings(new QToolButton) {
    m_place->setObjectName("runOn");
    m_place->setAccessibleName(tr("Run on"));
    m_place->setToolTip(
        tr("On this machine, the device in the toolbar is used. MPI ranks run PETSc, here or on a cluster."));
    m_place->addItems({tr("This machine"), tr("MPI ranks")});
    m_place->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_ranks->setObjectName("ranks");
    m_ranks->setAccessibleName(tr("Ranks"));
    m_ranks->setToolTip(tr("How many MPI ranks."));
    m_ranks->setRange(1, 9999);
    m_settings->setObjectName("cluster");
    m_settings->setText(QStringLiteral("…"));
    m_settings->setAccessibleName(tr("Launcher settings"));
    m_settings->setToolTip(tr("Set the launcher and the work folder."));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(m_place, 1);
    layout->addWidget(m_ranks);
    layout->addWidget(m_settings);
    setFocusProxy(m_place);
    follow();

    const auto choose = [this] { m_workbench.chooseRanks(m_place->currentIndex() == 1, m_ranks->value()); };
    connect(m_place, &QComboBox::currentIndexChanged, this, choose);
    connect(m_ranks, &QSpinBox::valueChanged, this, choose);
    connect(m_settings, &QToolButton::clicked, this, [this] { askForCluster(m_workbench, this); });
    connect(&workbench, &Workbench::ranksChanged, this, &RanksChoice::follow);
}

void RanksChoice::setRanksJoin(bool join) {
    m_ranksJoin = join;
    follow();
}

bool RanksChoice::needsRanks() const {
    return m_ranksJoin || m_workbench.solvingExecution().is_on_ranks();
}

QString RanksChoice::obstacle() const {
    return needsRanks() ? toQt(m_workbench.cluster().why_unusable()) : QString();
}

void RanksChoice::follow() {
    const Execution execution = m_workbench.solvingExecution();
    const QSignalBlocker quietPlace(m_place);
    const QSignalBlocker quietRanks(m_ranks);
    m_place->setCurrentIndex(execution.is_on_ranks() ? 1 : 0);
    if (m_ranks->value() != execution.rank_count()) {
        m_ranks->setMaximum(std::max(m_ranks->maximum(), execution.rank_count()));
        m_ranks->setValue(execution.rank_count());
    }
    m_ranks->setVisible(needsRanks());
    m_settings->setVisible(needsRanks());
}

} // namespace sparsescope::ui
