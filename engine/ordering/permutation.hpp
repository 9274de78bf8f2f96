#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope {

/// For each new index, the old one. An empty one changes nothing.
using Permutation = Buffer<Index>;

/// Entry (i, j) of the renumbered matrix is entry (rows[i], cols[j]) of the original.
struct Renumbering {
    Permutation rows{};
    Permutation cols{};

    [[nodiscard]] bool is_symmetric() const { return rows == cols; }
    [[nodiscard]] bool is_empty() const { return rows.empty() && cols.empty(); }
};

inline Index old_index(const Permutation& permutation, Index i) {
    return permutation.empty() ? i : permutation[i];
}

Permutation identity_permutation(Index size);
Permutation inverted(const Permutation& permutation);
/// What `first` and then `second` do together.
Permutation composed(const Permutation& first, const Permutation& second);

Pattern permuted(const Pattern& pattern, const Renumbering& renumbering);
Matrix permuted(const Matrix& matrix, const Renumbering& renumbering);

/// The matrix P for which P A is A with its rows permuted.
Matrix permutation_matrix(const Permutation& permutation, Index size);

/// From a vector of old indices, counted from 0 or from 1, or from a permutation matrix. Refuses any other.
Permutation as_permutation(const Matrix& contents);

} // namespace sparsescope
