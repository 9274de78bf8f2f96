#pragma once

#include "engine/core/monitor.hpp"

#include <filesystem>
#include <vector>

namespace sparsescope {

/// Reads a text with one name on each line. Outer blanks and quotes are removed. A blank line before the
/// last name is refused, since it may or may not stand for an unknown.
std::vector<std::string> read_names(const std::filesystem::path& path, const Monitor& monitor = {});

} // namespace sparsescope
