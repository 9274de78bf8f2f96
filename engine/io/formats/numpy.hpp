#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// NumPy's dense .npy, and the .npz of scipy.sparse.save_npz.
bool is_npy(const Input& input);
Contents read_npy(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_npy(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor);

/// What comes before an array's bytes. `descr` is like "<f8", and `shape` like "3," or empty.
std::string npy_header(std::string_view descr, std::string_view shape);

bool is_npz(const Input& input);
Contents read_npz(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_npz(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor);

} // namespace sparsescope
