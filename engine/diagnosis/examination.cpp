#include "engine/diagnosis/examination.hpp"

#include "engine/core/abandon.hpp"

namespace sparsescope {
namespace {

IndexSet zero_lines(const LineSums& sums) {
    return IndexSet::where(static_cast<Index>(sums.largest.size()),
                           [&](Index i) { return sums.largest[i] == 0; });
}

} // namespace

Examination::Examination(const Matrix& matrix, Effort& effort)
    : a(matrix),
      facts(effort.engine().facts(matrix, effort.monitor())),
      rows(sum_rows(matrix)),
      columns(sum_columns(matrix)),
      diagonal(diagonal_of(matrix)),
      zero_rows(zero_lines(rows)),
      zero_columns(zero_lines(columns)),
      components(find_components(matrix, effort.monitor())) {
    find_structure(effort);
    if (facts.square() && is_finite()) {
        weigh_diagonal();
    }
}

bool Examination::is_fixed(Index i) const {
    Index nonzeros = 0;
    a.visit(
        [&](const auto& csr) { for_each_nonzero(csr, i, [&](Index /*j*/, auto /*value*/) { ++nonzeros; }); });
    return nonzeros == 1 && diagonal[i] != 0.0;
}

void Examination::find_structure(const Effort& effort) {
    // A full diagonal is a matching already, and what remains takes a few passes.
    const Count items =
        (Count{facts.nnz} + facts.rows + facts.cols) / (facts.square() && facts.zero_diagonals == 0 ? 10 : 1);
    if (facts.symmetric_pattern && facts.stored_zeros == 0 && facts.zero_diagonals == 0) {
        structure = {facts.rows, components.count, components.count};
    } else if (effort.allows_search(items)) {
        effort.monitor().report("Matching rows to columns");
        structure = abandonable(effort.monitor(), [matrix = a](const Monitor& /*relay*/) {
            return find_block_structure(matrix);
        });
    }
}

void Examination::weigh_diagonal() {
    constexpr double beyond_noise = 1e-10;
    Index strict_rows = 0;
    anchored.assign(components.count, false);
    diagonal.visit([&](const auto& values) {
        for (Index i = 0; i < facts.rows; ++i) {
            const double size = std::abs(values[i]);
            const double margin = size - (rows.sum[i] - size);
            dominant_rows += margin >= -assembly_rounding * size ? 1 : 0;
            if (margin > beyond_noise * size) {
                ++strict_rows;
                anchored[components.of_row[i]] = true;
            }
        }
    });
    irreducibly_dominant =
        dominant_rows == facts.rows &&
        (facts.hermitian || (structure && structure->strong_components == components.count));
    proven_regular =
        strict_rows == facts.rows || (irreducibly_dominant && std::ranges::count(anchored, false) == 0);
}

} // namespace sparsescope
