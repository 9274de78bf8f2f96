#pragma once

#include "engine/device/mpi/cluster.hpp"

class QWidget;

namespace sparsescope::ui {

class Workbench;

/// Asks for the launcher and what goes with it, and keeps the answer in the user's own settings.
void askForCluster(Workbench& workbench, QWidget* parent);

/// With what is empty taken from those settings.
Cluster withRemembered(Cluster cluster);

} // namespace sparsescope::ui
