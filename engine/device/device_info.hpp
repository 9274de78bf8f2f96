#pragma once

#include "engine/core/scalar.hpp"

#include <string>

namespace sparsescope {

/// A GPU's peak figures. The defaults are an H100's.
struct GpuSpeed {
    double double_flops = 33e12;
    double single_flops = 66e12;
    double bytes_per_second = 3.35e12;
};

struct DeviceInfo {
    bool gpu = false;
    std::string name;
    Count memory = 0;
    std::string details; ///< Threads, or compute capability and library versions.
    int ranks = 0;       ///< Above 0 for PETSc on MPI ranks.
    GpuSpeed speed{};

    /// As JSON and the setting device name it.
    [[nodiscard]] std::string_view id() const { return ranks > 0 ? "mpi" : gpu ? "gpu" : "cpu"; }
};

} // namespace sparsescope
