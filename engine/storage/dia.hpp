#pragma once

#include "engine/core/error.hpp"
#include "engine/core/memory.hpp"
#include "engine/storage/csr.hpp"

#include <cstring>

namespace sparsescope {

Footprint forecast_dia(const Matrix& matrix, const Storage& storage);

inline constexpr const char* needs_symmetry =
    "Symmetric DIA needs a matrix that equals its transpose bit for bit.";

/// Whole diagonals: slot `d * rows + i` holds a(i, i + offsets[d]).
template <class T>
struct DiaView {
    static constexpr bool zero_padded = true;
    Index rows;
    Index cols;
    Index count;
    bool mirrored; ///< Only the upper triangle is held, and stands for both triangles.
    const Index* offsets;
    const T* values;

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index i, const Visit& visit) const {
        for (Index d = 0; d < count; ++d) {
            const Count slot = Count{d} * rows + i;
            const Index offset = offsets[d];
            if (offset >= -i && offset < cols - i) {
                visit(i, i + offset, values[slot], slot);
            }
            if (mirrored && offset > 0 && offset <= i) {
                visit(i, i - offset, values[slot - offset], slot - offset);
            }
        }
    }
};

template <class T>
SPARSESCOPE_PORTABLE bool same_bits(const T& a, const T& b) {
    bool same = true;
    for (std::size_t k = 0; k < sizeof(T); k += 4) {
        std::uint32_t left = 0;
        std::uint32_t right = 0;
        memcpy(&left, reinterpret_cast<const char*>(&a) + k, 4);
        memcpy(&right, reinterpret_cast<const char*>(&b) + k, 4);
        same = same && left == right;
    }
    return same;
}

template <class Where, class T>
bool equals_transpose(Where& space, CsrView<T> a) {
    if (a.rows != a.cols) {
        return false;
    }
    const std::shared_ptr<Index> scratch = space.template scratch<Index>(1);
    Index* const differs = scratch.get();
    space.clear(differs, sizeof(Index));
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) {
        for (Index k = a.row_start[i]; k < a.row_start[i + 1] && !is_raised(*differs); ++k) {
            const Index mirror = a.find(a.columns[k], i);
            if (mirror == Pattern::absent || !same_bits(a.values[k], a.values[mirror])) {
                raise_flag(*differs);
            }
        }
    });
    return space.read(differs) == 0;
}

/// Numbers the diagonals that hold an entry: diagonal j - i gets `number[rows + j - i]`.
struct DiagonalNumbers {
    std::shared_ptr<Index> number;
    Index count;
};

template <class Where, class T>
DiagonalNumbers number_diagonals(Where& space, CsrView<T> a, bool upper_only) {
    const Count possible = require_index(Count{a.rows} + a.cols, "diagonals");
    const std::shared_ptr<Index> scratch = space.template scratch<Index>(possible + 1);
    Index* const used = scratch.get();
    space.clear(used, bytes_of_indices(possible + 1));
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) {
        for (Index k = a.row_start[i]; k < a.row_start[i + 1]; ++k) {
            if (!upper_only || a.columns[k] >= i) {
                raise_flag(used[a.rows - i + a.columns[k]]);
            }
        }
    });
    return {scratch, space.scan(used, possible)};
}

template <class Where, class T>
DiaView<T> build_dia(Where& space, CsrView<T> a, bool mirrored) {
    if (mirrored && !equals_transpose(space, a)) {
        throw InputError(needs_symmetry);
    }
    const DiagonalNumbers diagonals = number_diagonals(space, a, mirrored);
    const Index* const number = diagonals.number.get();
    auto* const offsets = space.template array<Index>("offsets", diagonals.count);
    T* const values =
        space.template zeros<T>("values", require_index(Count{diagonals.count} * a.rows, "slots"));
    space.for_each(a.rows + a.cols, [=] SPARSESCOPE_PORTABLE(Index k) {
        if (number[k + 1] > number[k]) {
            offsets[number[k]] = k - a.rows;
        }
    });
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) {
        for (Index k = a.row_start[i]; k < a.row_start[i + 1]; ++k) {
            if (!mirrored || a.columns[k] >= i) {
                values[Count{number[a.rows - i + a.columns[k]]} * a.rows + i] = a.values[k];
            }
        }
    });
    return {a.rows, a.cols, diagonals.count, mirrored, offsets, values};
}

} // namespace sparsescope
