#pragma once

#include "engine/io/file_formats.hpp"

// The Matrix Market exchange format: https://math.nist.gov/MatrixMarket/formats.html
namespace sparsescope {

bool is_matrix_market(const Input& input);
Contents read_matrix_market(Input& input, const ReadOptions& options, const Monitor& monitor);
void write_matrix_market(ByteSink& file, const Matrix& matrix, const WriteOptions& options,
                         const Monitor& monitor);

} // namespace sparsescope
