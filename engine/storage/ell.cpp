#include "engine/storage/ell.hpp"

#include "engine/core/parallel.hpp"

namespace sparsescope {

Footprint forecast_ell(const Pattern& pattern, const Storage& /*storage*/) {
    const Count slots = Count{pattern.rows} * pattern.longest_row(0, pattern.rows);
    return {.slot_count = slots, .indices = slots + pattern.rows};
}

template <class T>
EllForm<T>::EllForm(const Csr<T>& matrix, const Storage& /*storage*/)
    : rows(matrix.pattern->rows),
      cols(matrix.pattern->cols),
      width(matrix.pattern->longest_row(0, rows)),
      row_length(rows),
      columns(Count{rows} * width),
      values(columns.size()) {
    const Pattern& pattern = *matrix.pattern;
    parallel_for(rows, [&](Index i) {
        row_length[i] = pattern.row_length(i);
        for (Index k = 0; k < width; ++k) {
            const bool stored = k < row_length[i];
            columns[k * rows + i] = stored ? pattern.columns[pattern.row_start[i] + k] : padding_column;
            values[k * rows + i] = stored ? (*matrix.values)[pattern.row_start[i] + k] : T{};
        }
    });
}

template <class T>
Triplets<T> EllForm<T>::entries() const {
    Triplets<T> found{rows, cols};
    for (Index k = 0; k < width; ++k) {
        for (Index i = 0; i < rows; ++i) {
            if (k < row_length[i]) {
                found.add(i, columns[k * rows + i], values[k * rows + i]);
            }
        }
    }
    return found;
}

template <class T>
void EllForm<T>::multiply(const T* x, T* y) const {
    parallel_ranges(Ranges(rows), [&](Index begin, Index end) {
        std::fill(y + begin, y + end, T{});
        for (Index k = 0; k < width; ++k) {
            for (Index i = begin; i < end; ++i) {
                if (k < row_length[i]) {
                    y[i] += values[k * rows + i] * x[columns[k * rows + i]];
                }
            }
        }
    });
}

SPARSESCOPE_INSTANTIATE(EllForm)

} // namespace sparsescope
