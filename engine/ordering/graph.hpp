#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope {

Matrix without_zeros(const Matrix& matrix);

Pattern transposed(const Pattern& pattern);

/// The pattern of A + A' without its diagonal, for a square A. Row i lists the neighbours of node i.
Pattern adjacency(const Pattern& pattern);

/// How far the farthest entry lies from the diagonal.
Index bandwidth(const Pattern& pattern);

/// What the Dulmage-Mendelsohn decomposition tells. Stored zeros count as absent.
struct BlockStructure {
    Index structural_rank = 0;
    Index blocks = 0;
    Index strong_components = 0; ///< Of a square matrix's directed graph.
    /// Rows that use fewer columns than they are, and columns that fewer rows use than they are.
    std::vector<Index> crowded_rows{};
    std::vector<Index> crowded_columns{};
};

/// It cannot be interrupted.
BlockStructure find_block_structure(const Matrix& matrix);

/// A row with more entries than this makes the analysis of LU quadratic, since that works on A'A.
Index dense_row_length(const Pattern& square);

/// The same system without dense rows (matrix stretching; Grcar, 1990). New unknowns hold partial sums of
/// each such row, and come last with their equations, whose right-hand side is zero.
Matrix stretch_dense_rows(const Matrix& square);

} // namespace sparsescope
