#pragma once

#include "engine/storage/coo.hpp"
#include "engine/storage/ell.hpp"

namespace sparsescope {

/// The greatest width that a third of the rows reach (Bell and Garland, 2009).
Index natural_ell_width(const Pattern& pattern);

Footprint forecast_hyb(const Matrix& matrix, const Storage& storage);

/// Each row's first entries in ELL, and the rest in COO.
template <class T>
struct HybView {
    static constexpr bool zero_padded = false;
    Index rows;
    Index cols;
    EllView<T> head;
    CooView<T> tail;

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index line, const Visit& visit) const {
        head.walk(line, visit);
        tail.walk(line, [&](Index i, Index j, T value, Count slot) {
            visit(i, j, value, Count{rows} * head.width + slot);
        });
    }
};

template <class Where, class T>
HybView<T> build_hyb(Where& space, CsrView<T> a, Index width) {
    const EllView<T> head = build_ell(space, a, width, false);
    const std::shared_ptr<Index> scratch = space.template scratch<Index>(Count{a.rows} + 1);
    Index* const start = scratch.get();
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) {
        start[i] = std::max(0, a.row_start[i + 1] - a.row_start[i] - width);
    });
    const Index count = space.scan(start, a.rows);
    auto* const row_of = space.template array<Index>("tail_rows", count);
    auto* const columns = space.template array<Index>("tail_columns", count);
    T* const values = space.template array<T>("tail_values", count);
    space.for_each(count, [=] SPARSESCOPE_PORTABLE(Index k) {
        const Index i = first_at_least(start, 0, a.rows, k + 1) - 1;
        const Index from = a.row_start[i] + width + (k - start[i]);
        row_of[k] = i;
        columns[k] = a.columns[from];
        values[k] = a.values[from];
    });
    return {a.rows, a.cols, head, {a.rows, a.cols, count, row_of, columns, values}};
}

} // namespace sparsescope
