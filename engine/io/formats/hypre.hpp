#pragma once

#include "engine/io/file_formats.hpp"

// What hypre's IJMatrixPrint and IJVectorPrint write: NAME.00000, NAME.00001 and so on, one for each rank.
// Each starts with the ranges that its rank owns, and goes on with "row column value" or "row value".
namespace sparsescope {

/// Whether the file is named and starts like one rank's.
bool is_hypre_part(const std::filesystem::path& path, const Input& input);

/// Reads the files of all ranks, given any one of them.
Contents read_hypre(const std::filesystem::path& any_part, const ReadOptions& options,
                    const Monitor& monitor);

} // namespace sparsescope
