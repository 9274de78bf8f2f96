#pragma once

#include "engine/core/matrix.hpp"

#include <optional>
#include <string>

namespace sparsescope {

enum class IndexBase { automatic, zero, one };
enum class DecimalMark { automatic, point, comma };
enum class TableLayout { automatic, triplets, dense };

/// Overrides for what a reader would otherwise infer.
struct ReadOptions {
    IndexBase index_base = IndexBase::automatic;
    DecimalMark decimal_mark = DecimalMark::automatic;
    TableLayout layout = TableLayout::automatic;
    std::string variable{};           ///< Which of several matrices, or which member of an archive.
    bool petsc_complex_float = false; ///< Its 8 bytes cannot be told from a double's.
    bool wants_vector = false;        ///< Among several, a right-hand side is the obvious one.
};

/// Sentences about what a reader had to infer or found odd.
using Warnings = std::vector<std::string>;

/// What a file holds.
struct Contents {
    Matrix matrix;
    std::string format{}; ///< For people: "Matrix Market, coordinate real symmetric".
    Warnings warnings{};
    std::optional<Vector> rhs{};
};

} // namespace sparsescope
