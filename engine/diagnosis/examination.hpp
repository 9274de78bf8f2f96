#pragma once

#include "engine/analysis/index_set.hpp"
#include "engine/analysis/measures.hpp"
#include "engine/diagnosis/effort.hpp"
#include "engine/ordering/graph.hpp"

namespace sparsescope {

/// What the checks share. It holds several numbers for each row, and is not kept.
struct Examination {
    Examination(const Matrix& matrix, Effort& effort);

    Matrix a;
    Facts facts;
    LineSums rows;
    LineSums columns;
    Vector diagonal;
    IndexSet zero_rows;
    IndexSet zero_columns;
    Components components;
    std::optional<BlockStructure> structure; ///< Unset if it would take too long.

    /// No row's other entries outweigh its diagonal, and each component is connected both ways. Then a
    /// component has at most one null vector, and none if it is `anchored` (Taussky, 1949).
    bool irreducibly_dominant = false;
    std::vector<bool> anchored; ///< For each component: the diagonal outweighs the rest in some row.
    Index dominant_rows = 0;
    bool proven_regular = false; ///< By dominance alone.

    [[nodiscard]] bool is_finite() const { return !facts.first_non_finite; }
    /// The diagonal entry is the only one in row i that is not zero, as for a boundary value.
    [[nodiscard]] bool is_fixed(Index i) const;

private:
    void find_structure(const Effort& effort);
    void weigh_diagonal();
};

} // namespace sparsescope
