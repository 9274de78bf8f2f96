#pragma once

#include "engine/core/interface.hpp"
#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"

// Elimination and QR of a small dense matrix, with a copy of the matrix after every step.

namespace sparsescope {

enum class Reduction {
    /// L ends below the diagonal, without its ones, and U on and above it. Rows swap only at a zero pivot.
    elimination,
    partial_pivoting, ///< The same, but each pivot is the largest of its column.
    givens,
};

struct DenseStep {
    enum class Kind { swap, scale, update, rotate, no_pivot };

    Kind kind;
    Index pivot;   ///< Its row and its column.
    Index other;   ///< The second row of a swap or a rotation.
    Vector values; ///< Column by column.
};

/// The matrix, where a device keeps it, and what that device can do to it.
template <class T>
class DenseTableau : public Interface {
public:
    [[nodiscard]] virtual Buffer<T> read() = 0;
    virtual void swap_rows(Index k, Index other) = 0;
    /// Multiplies what lies below a(k, k).
    virtual void scale_column(Index k, T factor) = 0;
    /// a(i, j) -= a(i, k) a(k, j), for all i and j beyond k.
    virtual void update(Index k) = 0;
    /// From column k on, row k becomes c row k + s other, and the other c other - conj(s) row k.
    virtual void rotate(Index k, Index other, Real<T> c, T s) = 0;
};

template <class T>
struct Stepwise {
    /// A pivot with nothing below it takes no step.
    static std::vector<DenseStep> run(DenseTableau<T>& tableau, Index rows, Index cols, Reduction reduction,
                                      const Monitor& monitor);
};

} // namespace sparsescope
