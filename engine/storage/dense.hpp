#pragma once

#include "engine/storage/csr.hpp"

namespace sparsescope {

/// Every position, column by column.
template <class T>
struct DenseView {
    static constexpr bool zero_padded = true;
    Index rows;
    Index cols;
    const T* values;

    template <class Visit>
    SPARSESCOPE_PORTABLE void walk(Index i, const Visit& visit) const {
        for (Index j = 0; j < cols; ++j) {
            visit(i, j, values[Count{j} * rows + i], Count{j} * rows + i);
        }
    }
};

template <class Where, class T>
DenseView<T> build_dense(Where& space, CsrView<T> a) {
    T* const values = space.template zeros<T>("values", Count{a.rows} * a.cols);
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index i) {
        for (Index k = a.row_start[i]; k < a.row_start[i + 1]; ++k) {
            values[Count{a.columns[k]} * a.rows + i] = a.values[k];
        }
    });
    return {a.rows, a.cols, values};
}

} // namespace sparsescope
