#pragma once

#include "engine/storage/csr.hpp"

#include <array>

// Any product in any format, written once on top of a view's `walk`. The plain product with one vector
// has faster code of its own in each back end.
namespace sparsescope {

enum class Operation { plain, transpose, adjoint };

/// Y = op(A) X, where the rows of A that are not selected count as zero. X and Y are column-major.
template <class T>
struct Product {
    const T* x;
    T* y;
    Operation operation = Operation::plain;
    Index vectors = 1;
    Count x_stride = 0;
    Count y_stride = 0;
    const std::uint8_t* selected = nullptr; ///< A flag for each row; null for all.

    [[nodiscard]] SPARSESCOPE_PORTABLE bool takes_row(Index i) const {
        return selected == nullptr || selected[i] != 0;
    }
    [[nodiscard]] SPARSESCOPE_PORTABLE T factor(T value) const {
        return operation == Operation::adjoint ? conjugate(value) : value;
    }
};

/// Padding never multiplies, so it cannot spread a NaN or an infinity from x. Where padding is zeros, a
/// stored zero does not either.
template <class View, class T>
SPARSESCOPE_PORTABLE bool takes_part(T value) {
    return !View::zero_padded || value != T{};
}

template <class View>
SPARSESCOPE_PORTABLE Index row_on([[maybe_unused]] const View& a, Index line) {
    if constexpr (requires { a.row_order; }) {
        return a.row_on(line);
    } else {
        return line;
    }
}

/// Vectors that share one reading of the matrix.
inline constexpr Index vector_tile = 4;

/// One element of each vector in the tile from `first` on. `flipped` says that the view holds the transpose
/// of A.
template <class View, class T>
SPARSESCOPE_PORTABLE void gather_line(const View& a, const Product<T>& p, bool flipped, Index first,
                                      Index line) {
    const Index row = row_on(a, line);
    const Index count = p.vectors - first;
    std::array<T, vector_tile> sums{};
    const auto add = [&](Index /*i*/, Index j, T value, Count /*slot*/) {
        if (takes_part<View>(value) && (!flipped || p.takes_row(j))) {
            for (Index v = 0; v < vector_tile; ++v) {
                sums[v] += v < count ? p.factor(value) * p.x[(first + v) * p.x_stride + j] : T{};
            }
        }
    };
    if (flipped || p.takes_row(row)) {
        a.walk(line, add);
    }
    for (Index v = 0; v < vector_tile; ++v) { // A fixed count keeps the sums in registers.
        if (v < count) {
            p.y[(first + v) * p.y_stride + row] = sums[v];
        }
    }
}

template <class Where, class View, class T>
void gather_product(Where& space, View a, Product<T> p, bool flipped) {
    for (Index first = 0; first < p.vectors; first += vector_tile) {
        space.for_each(a.rows,
                       [=] SPARSESCOPE_PORTABLE(Index line) { gather_line(a, p, flipped, first, line); });
    }
}

template <class Where, class View, class T>
void scatter_product(Where& space, View a, Product<T> p, bool flipped) {
    space.clear(p.y, ((p.vectors - 1) * p.y_stride + a.cols) * Count{sizeof(T)});
    space.for_each_adding(a.rows, [=] SPARSESCOPE_PORTABLE(Index line) {
        a.walk(line, [&](Index i, Index j, T value, Count /*slot*/) {
            if (takes_part<View>(value) && p.takes_row(flipped ? j : i)) {
                for (Index v = 0; v < p.vectors; ++v) {
                    add_to(p.y + v * p.y_stride + j, p.factor(value) * p.x[v * p.x_stride + i]);
                }
            }
        });
    });
}

template <class Where, class View, class T>
void general_product(Where& space, const View& a, const Product<T>& p, bool flipped = false) {
    if constexpr (std::is_same_v<View, CscView<T>>) {
        general_product(space, a.transposed, p, true);
    } else if ((p.operation == Operation::plain) != flipped) {
        gather_product(space, a, p, flipped);
    } else {
        scatter_product(space, a, p, flipped);
    }
}

} // namespace sparsescope
