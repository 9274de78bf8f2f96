#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope {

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

} // namespace sparsescope
