#pragma once

#include "engine/core/monitor.hpp"
#include "engine/storage/space.hpp"

#include <filesystem>

namespace sparsescope {

/// Refuses a name that cannot be written, or does not end in .npz, .bin or .h.
void check_array_target(const std::filesystem::path& path);

/// Writes the arrays of a stored matrix on the host, with a description of how to read them.
/// NAME.bin gets its description in NAME.bin.json.
void write_arrays(const std::filesystem::path& path, const ArraySet& set, const Storage& storage,
                  const Monitor& monitor);

} // namespace sparsescope
