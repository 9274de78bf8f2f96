#include "engine/storage/packed_build.hpp"

namespace sparsescope {

Footprint forecast_packed(const Matrix& matrix, const Storage& /*storage*/) {
    HostSpace space;
    const Pattern& pattern = matrix.pattern();
    return {pattern.nnz(),
            packed::make_plan(space, pattern.row_start.data(), pattern.columns.data(), pattern.rows)
                .index_bytes()};
}

} // namespace sparsescope
