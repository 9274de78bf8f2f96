#pragma once

#include "engine/storage/csr.hpp"

namespace sparsescope {

/// Every row padded to one width. Entry k of row i is in slot `k * rows + i`.
template <class T>
struct EllView {
    static constexpr bool zero_padded = false;
    Index rows;
    Index cols;
    Index width;
    const Index* row_length; ///< Only ELLPACK-R has it.
    const Index* columns;
    const T* values;

    [[nodiscard]] SPARSESCOPE_PORTABLE Index slots_in(Index i) const {
        return row_length != nullptr ? row_length[i] : width;
    }

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index i, const Visit& visit) const {
        const Count end = Count{slots_in(i)} * rows;
        for (Count slot = i; slot < end && columns[slot] != padding_column; slot += rows) {
            visit(i, columns[slot], values[slot], slot);
        }
    }
};

/// Takes each row's first `width` entries.
template <class Where, class T>
EllView<T> build_ell(Where& space, CsrView<T> a, Index width, bool with_lengths) {
    space.built.sizes.emplace_back("width", width);
    Index* const lengths = with_lengths ? space.template array<Index>("row_length", a.rows) : nullptr;
    auto* const columns = space.template array<Index>("columns", Count{a.rows} * width);
    T* const values = space.template array<T>("values", Count{a.rows} * width);
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) {
        const Index first = a.row_start[i];
        const Index length = a.row_start[i + 1] - first;
        if (lengths != nullptr) {
            lengths[i] = length;
        }
        for (Index k = 0; k < width; ++k) {
            columns[Count{k} * a.rows + i] = k < length ? a.columns[first + k] : padding_column;
            values[Count{k} * a.rows + i] = k < length ? a.values[first + k] : T{};
        }
    });
    return {a.rows, a.cols, width, lengths, columns, values};
}

} // namespace sparsescope
