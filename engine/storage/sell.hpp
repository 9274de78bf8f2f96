#pragma once

#include "engine/core/memory.hpp"
#include "engine/storage/csr.hpp"

namespace sparsescope {

Footprint forecast_sell(const Matrix& matrix, const Storage& storage);

/// Where sliced ELL puts the rows. It follows from their lengths alone.
struct SellPlan {
    Buffer<Index> row_order;   ///< The row on each line; empty unless the format sorts.
    Buffer<Count> slice_start; ///< The first slot of each slice, and after them the number of slots.

    SellPlan(const Pattern& pattern, const Storage& storage);
    [[nodiscard]] Buffer<Index> narrow_starts() const;
};

/// Lines go in slices, each padded only to its own longest. The last slice has full height.
/// Entry k of line p is in slot `slice_start[p / height] + k * height + p % height`.
template <class T>
struct SellView {
    static constexpr bool zero_padded = false;
    Index rows;
    Index cols;
    Index height;
    Index nnz;
    Index slot_count;
    const Index* row_order; ///< Null if line p holds row p.
    const Index* slice_start;
    const Index* columns;
    const T* values;

    [[nodiscard]] SPARSESCOPE_PORTABLE Index row_on(Index line) const {
        return row_order != nullptr ? row_order[line] : line;
    }

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index line, const Visit& visit) const {
        const Index i = row_on(line);
        const Count end = slice_start[line / height + 1];
        for (Count slot = Count{slice_start[line / height]} + line % height;
             slot < end && columns[slot] != padding_column; slot += height) {
            visit(i, columns[slot], values[slot], slot);
        }
    }
};

template <class Where, class T>
SellView<T> build_sell(Where& space, CsrView<T> a, const Pattern& pattern, const Storage& storage) {
    const SellPlan plan(pattern, storage);
    const Buffer<Index> starts = plan.narrow_starts();
    const Index height = storage.slice_height;
    space.built.sizes.emplace_back("slice_height", height);
    const Index* const order =
        storage.format == Format::sellcs ? space.template copy<Index>("row_order", plan.row_order) : nullptr;
    const Index* const slice_start = space.template copy<Index>("slice_start", starts);
    auto* const columns = space.template array<Index>("columns", starts.back());
    T* const values = space.template array<T>("values", starts.back());
    const SellView<T> view{a.rows, a.cols, height, a.nnz, starts.back(), order, slice_start, columns, values};
    space.for_each(require_index((std::ssize(starts) - 1) * height, "padded rows"),
                   [=] SPARSESCOPE_PORTABLE(Index line) {
                       Index k = line < a.rows ? a.row_start[view.row_on(line)] : 0;
                       const Index end = line < a.rows ? a.row_start[view.row_on(line) + 1] : 0;
                       for (Count slot = Count{slice_start[line / height]} + line % height;
                            slot < slice_start[line / height + 1]; slot += height) {
                           columns[slot] = k < end ? a.columns[k] : padding_column;
                           values[slot] = k < end ? a.values[k++] : T{};
                       }
                   });
    return view;
}

} // namespace sparsescope
