#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// Harwell-Boeing files, and their successor Rutherford-Boeing, which is what is written.
bool is_harwell_boeing(const Input& input);
Contents read_harwell_boeing(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_rutherford_boeing(ByteSink& file, const Matrix& matrix, const WriteOptions& options,
                             const Monitor& monitor);

} // namespace sparsescope
