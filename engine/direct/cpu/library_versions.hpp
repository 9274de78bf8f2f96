#pragma once

#include <string>
#include <vector>

namespace sparsescope {

/// The names and versions of the numeric libraries behind the CPU back end.
std::vector<std::pair<std::string, std::string>> library_versions();

} // namespace sparsescope
