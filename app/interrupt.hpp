#pragma once

#include <stop_token>

namespace sparsescope::app {

/// A closed pipe and a limit on the size of files become faults of the write, instead of ending the program.
void survive_failed_writes();

/// Ctrl+C, a dropped connection and a batch system's signals request a stop. A second Ctrl+C ends the
/// program. It must be called before any other thread starts.
void stop_on_interrupt(std::stop_source source);

} // namespace sparsescope::app
