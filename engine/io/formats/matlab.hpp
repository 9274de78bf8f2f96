#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// MATLAB's MAT files, versions 5 and 7.3, through matio.
bool is_matlab(const Input& input);
Contents read_matlab(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_matlab(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor);

} // namespace sparsescope
