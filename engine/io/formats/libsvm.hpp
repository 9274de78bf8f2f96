#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// LIBSVM's lines of "label column:value ...". The labels become the right-hand side.
bool is_libsvm(const Input& input);
Contents read_libsvm(Input& input, const ReadOptions& options, const Monitor& monitor);

} // namespace sparsescope
