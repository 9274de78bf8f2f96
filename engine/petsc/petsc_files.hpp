#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"

#include <filesystem>

// The files that the ranks read and write. PETSc has one scalar type, so `complex` widens what is real.
namespace sparsescope {

class ByteSink;

void write_petsc_matrix(ByteSink& file, const Matrix& matrix, bool complex, const Monitor& monitor);
void write_petsc_vectors(ByteSink& file, const Columns& vectors, bool complex, const Monitor& monitor);

/// Throws DeviceError unless the file holds just these.
Columns read_petsc_vectors(const std::filesystem::path& path, std::size_t count, Index length, bool complex);

} // namespace sparsescope
