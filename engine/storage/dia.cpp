#include "engine/storage/dia.hpp"

namespace sparsescope {

Footprint forecast_dia(const Matrix& matrix, const Storage& storage) {
    return matrix.visit([&](const auto& csr) -> Footprint {
        HostSpace space;
        const bool mirrored = storage.format == Format::sdia;
        if (mirrored && !equals_transpose(space, view_of(csr))) {
            return {.why_unsuitable = needs_symmetry};
        }
        const Count diagonals = number_diagonals(space, view_of(csr), mirrored).count;
        const auto count_lower = [&](Index begin, Index end) {
            Count lower = 0;
            for (Index i = begin; i < end; ++i) {
                lower += matrix.pattern().lower_bound(i, i) - matrix.pattern().row_start[i];
            }
            return lower;
        };
        return {diagonals * matrix.rows(), bytes_of_indices(diagonals),
                parallel_reduce(Ranges(mirrored ? matrix.rows() : 0), Count{0}, count_lower, std::plus{})};
    });
}

} // namespace sparsescope
