#pragma once

#include <stop_token>

namespace sparsescope::app {

/// Turns the first Ctrl-C, hang-up or termination signal into a stop request, so that work ends in order and
/// no half-written file is left. A second one ends the program at once. Call it once.
void stop_on_interrupt(std::stop_source source);

} // namespace sparsescope::app
