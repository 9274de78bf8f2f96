#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// Reads an input in any format, inside any compression or archive.
Contents read_any(Input& input, const ReadOptions& options, const Monitor& monitor, int depth = 0);

} // namespace sparsescope
