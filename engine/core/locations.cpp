#include "engine/core/locations.hpp"

#include <cstdlib>

namespace sparsescope {

std::filesystem::path shared_data_folder(const std::filesystem::path& program_folder) {
    return program_folder.parent_path() / "share/sparsescope";
}

std::filesystem::path user_data_folder() {
    if (const char* chosen = std::getenv("XDG_DATA_HOME"); chosen != nullptr && *chosen == '/') {
        return std::filesystem::path(chosen) / "sparsescope";
    }
    const char* home = std::getenv("HOME");
    return std::filesystem::path(home != nullptr && *home == '/' ? home : "/nonexistent") /
           ".local/share/sparsescope";
}

} // namespace sparsescope
