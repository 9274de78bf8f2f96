#include "engine/direct/cpu/library_versions.hpp"

#include "engine/direct/cpu/blas.hpp"

#include <Eigen/src/Core/util/Macros.h>
#include <SuiteSparse_config.h>
#include <fmt/format.h>
#include <metis.h>

#include <array>

namespace sparsescope {

std::vector<std::pair<std::string, std::string>> library_versions() {
    std::array<int, 3> suite{};
    SuiteSparse_version(suite.data());
    return {{"SuiteSparse", fmt::format("{}.{}.{}", suite[0], suite[1], suite[2])},
            {"METIS", fmt::format("{}.{}.{}", METIS_VER_MAJOR, METIS_VER_MINOR, METIS_VER_SUBMINOR)},
            {"Eigen", fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION)},
            {"BLAS", describe_blas()}};
}

} // namespace sparsescope
