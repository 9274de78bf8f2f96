#include "engine/storage/hyb.hpp"

namespace sparsescope {

Index natural_ell_width(const Pattern& pattern) {
    if (pattern.rows == 0) {
        return 0;
    }
    // A third of the rows cannot be longer than three times the mean.
    const auto widest =
        static_cast<Index>(std::min<Count>(Count{3} * pattern.nnz() / pattern.rows, pattern.cols));
    std::vector<Index> rows_of_length(Count{widest} + 1);
    for (Index i = 0; i < pattern.rows; ++i) {
        ++rows_of_length[std::min(pattern.row_length(i), widest)];
    }
    Index width = widest;
    for (Count reaching = rows_of_length[width]; 3 * reaching < pattern.rows;) {
        reaching += rows_of_length[--width];
    }
    return width;
}

Footprint forecast_hyb(const Matrix& matrix, const Storage& storage) {
    Count tail = 0;
    for (Index i = 0; i < matrix.rows(); ++i) {
        tail += std::max(0, matrix.pattern().row_length(i) - storage.ell_width);
    }
    const Count head = Count{matrix.rows()} * storage.ell_width;
    return {head + tail, bytes_of_indices(head + 2 * tail)};
}

} // namespace sparsescope
