#pragma once

#include "engine/storage/stored_matrix.hpp"

#include <optional>

// The storage for a solver's products. Nothing is timed: a sample of rows proposes, and the conversion
// confirms.
namespace sparsescope {

/// DIA, symmetric if it seems so, if a sample of rows suggests that it takes clearly fewer bytes than CSR.
std::optional<Storage> propose_diagonals(const Matrix& matrix);

/// The share of the entries that 16 bits reach from the diagonal, in a sample of rows.
double near_share(const Pattern& pattern);

/// The matrix stored by diagonals, if a sample of its rows suggests that and the whole matrix confirms it.
template <class T>
struct SolvingDiagonals {
    std::optional<StoredMatrix<T>> form;

    /// `build(storage, budget)` converts the matrix.
    template <class Build>
    SolvingDiagonals(const Matrix& matrix, Count free_bytes, const Build& build) {
        try {
            if (const std::optional<Storage> proposed = propose_diagonals(matrix)) {
                // The solver's vectors need room too.
                form = build(*proposed,
                             std::min(free_bytes / 2, matrix.nnz() * Count{sizeof(T) + sizeof(Index)}));
            }
        } catch (const InputError&) {
            form.reset(); // It is not symmetric throughout.
        } catch (const MemoryError&) {
            form.reset(); // It has many more diagonals, or memory is short.
        }
    }

    [[nodiscard]] Count bytes() const { return form ? form->bytes() : 0; }
};

} // namespace sparsescope
