#pragma once

#include "engine/io/file_formats.hpp"

// MAT files of version 4. matio assumes that their sparse entries are sorted by column, and SciPy's are not.
namespace sparsescope {

bool is_matlab4(const Input& input);
Contents read_matlab4(Input& input, const ReadOptions& options, const Monitor& monitor);

} // namespace sparsescope
