#pragma once

#include "engine/device/mpi/child_process.hpp"

namespace sparsescope {

/// What the launcher and the ranks wrote besides their events, up to a limit.
class LauncherOutput {
public:
    void add(ChildProcess::Stream stream, std::string_view line);

    /// Such as the output of -ksp_view, and warnings.
    [[nodiscard]] std::string printed() const;
    /// A message for ranks that did not come to their end. `ending` is the launcher's.
    [[nodiscard]] std::string explain_death(ChildProcess::Ending ending, bool had_started) const;

private:
    std::string printed_;
    std::int64_t lines_left_out_ = 0;
    std::string complaints_;
};

} // namespace sparsescope
