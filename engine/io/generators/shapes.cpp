#include "engine/core/build_rows.hpp"
#include "engine/core/triplets.hpp"
#include "engine/io/generators/builders.hpp"

namespace sparsescope::builders {
namespace {

/// Refuses a size whose entries could not fit, before time is spent on counting them.
void require_entries(Count entries, Count bytes_each) {
    require_memory(require_index(entries, "entries") * bytes_each, "The matrix");
}

/// One edge of the R-MAT model (Chakrabarti, Zhan and Faloutsos, 2004), with Graph500's probabilities.
std::pair<Index, Index> rmat_edge(Index edge, Index scale) {
    constexpr double top_left = 0.57;
    constexpr double top = top_left + 0.19;
    constexpr double not_bottom_right = top + 0.19;
    Index row = 0;
    Index column = 0;
    for (Index level = 0; level < scale; ++level) {
        const double draw = uniform(2, Count{edge} * 32 + level);
        const bool bottom = draw >= top;
        row = 2 * row + (bottom ? 1 : 0);
        column = 2 * column + (draw >= (bottom ? not_bottom_right : top_left) ? 1 : 0);
    }
    return {row, column};
}

} // namespace

Matrix arrow(Index rows, double /*unused*/, const Monitor& monitor) {
    require_entries(Count{3} * rows - 2, 12);
    const auto describe = [&](Index i, const auto& emit) {
        const auto neighbours = [&](const auto& visit) {
            visit(0);
            for (Index j = std::max(i, 1); j < (i == 0 ? rows : i + 1); ++j) {
                visit(j);
            }
        };
        emit_laplacian_row(i, coupling(i, i), neighbours, emit);
    };
    return build_rows<double>(rows, rows, describe, monitor);
}

Matrix banded(Index rows, double half_bandwidth, const Monitor& monitor) {
    const Index reach = std::min(static_cast<Index>(half_bandwidth), rows - 1);
    require_entries(Count{rows} * (2 * reach + 1) - Count{reach} * (reach + 1), 12);
    const auto describe = [&](Index i, const auto& emit) {
        const auto neighbours = [&](const auto& visit) {
            for (Index j = std::max(i - reach, 0); j < rows && j - i <= reach; ++j) {
                visit(j);
            }
        };
        emit_laplacian_row(i, dominance(i), neighbours, emit);
    };
    return build_rows<double>(rows, rows, describe, monitor);
}

Matrix random(Index rows, double draws, const Monitor& monitor) {
    const auto per_row = static_cast<Index>(draws);
    require_entries(Count{rows} * std::min(per_row + 1, rows), 12);
    const auto describe = [&](Index i, const auto& emit) {
        thread_local std::vector<Index> columns;
        columns.assign(1, i);
        for (Index draw = 0; draw < per_row; ++draw) {
            columns.push_back(static_cast<Index>(uniform(1, Count{i} * per_row + draw) * rows));
        }
        std::ranges::sort(columns);
        columns.erase(std::ranges::unique(columns).begin(), columns.end());
        for (const Index j : columns) {
            const double draw = uniform(3, Count{i} * rows + j);
            emit(j, j == i ? static_cast<double>(columns.size()) + draw : 2 * draw - 1);
        }
    };
    return build_rows<double>(rows, rows, describe, monitor);
}

Matrix rmat(Index scale, double draws, const Monitor& monitor) {
    const Index rows = Index{1} << scale;
    const Count edges = rows * static_cast<Count>(draws);
    require_entries(edges, 28);
    Triplets<double> entries{rows, rows, Buffer<Index>(edges), Buffer<Index>(edges), Buffer<double>(edges)};
    parallel_ranges(Ranges(entries.size()), [&](Index begin, Index end) {
        monitor.check();
        for (Index edge = begin; edge < end; ++edge) {
            std::tie(entries.row[edge], entries.column[edge]) = rmat_edge(edge, scale);
            entries.value[edge] = 0.5 + uniform(4, edge);
        }
    });
    return assemble(std::move(entries), monitor);
}

} // namespace sparsescope::builders
