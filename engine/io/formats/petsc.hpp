#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

/// What PETSc's MatView and VecView write to a binary viewer.
bool is_petsc(const Input& input);
/// The rows and columns of the first object, from its header alone.
std::pair<Count, Count> petsc_shape(const Input& input);
Contents read_petsc(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_petsc_vector(ByteSink& file, const Vector& vector, const Monitor& monitor);
void write_petsc(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor);

} // namespace sparsescope
