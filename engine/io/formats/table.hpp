#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// Plain tables of numbers: triplets in their many layouts, and dense rows.
bool is_table(const Input& input);
Contents read_table(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_csv(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor);

} // namespace sparsescope
