#include "engine/ordering/symbolic.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/ordering/csparse.hpp"
#include "engine/ordering/graph.hpp"

namespace sparsescope {
namespace {

struct EliminationTree {
    Buffer<Index> parent;
    Permutation postorder;

    /// With `of_gram`, the tree of A'A, which is never formed.
    EliminationTree(const cs_di& a, bool of_gram)
        : parent(take_indices(cs_di_etree(&a, of_gram ? 1 : 0), a.n)),
          postorder(take_indices(cs_di_post(parent.data(), a.n), a.n)) {}
};

FactorForecast count_columns(const Pattern& columns, bool of_gram) {
    FactorForecast forecast;
    if (columns.rows == 0) {
        return forecast;
    }
    const cs_di a = as_columns(columns);
    const EliminationTree tree(a, of_gram);
    for (const Index count :
         take_indices(cs_di_counts(&a, tree.parent.data(), tree.postorder.data(), of_gram ? 1 : 0), a.n)) {
        forecast.nnz += count;
        forecast.flops += static_cast<double>(count) * count;
    }
    return forecast;
}

} // namespace

Count FactorForecast::bytes(ScalarType type) const {
    return saturating_product(nnz, type.bytes());
}

FactorForecast forecast_factor(const Pattern& pattern) {
    return pattern.rows == pattern.cols ? count_columns(adjacency(pattern), false) : forecast_qr(pattern);
}

FactorForecast forecast_qr(const Pattern& pattern) {
    return pattern.rows < pattern.cols ? count_columns(pattern, true)
                                       : count_columns(transposed(pattern), true);
}

void walk_factor(const Pattern& square, const std::function<void(Index, std::span<const Index>)>& visit,
                 const Monitor& monitor) {
    if (square.rows == 0) {
        return;
    }
    const Pattern graph = adjacency(square);
    const cs_di a = as_columns(graph);
    const EliminationTree tree(a, false);
    Buffer<Index> stack(graph.rows);
    Buffer<Index> marks(graph.rows, 0);
    for (Index i = 0; i < graph.rows; ++i) {
        monitor.check();
        visit(i,
              std::span(stack).subspan(cs_di_ereach(&a, i, tree.parent.data(), stack.data(), marks.data())));
    }
}

Matrix symbolic_factor(const Pattern& square, const Monitor& monitor) {
    const Index nnz = require_index(forecast_factor(square).nnz, "entries of the factor");
    require_memory(nnz * Count{sizeof(Index) + sizeof(double)}, "The factor's pattern");
    Pattern lower{square.rows, square.rows};
    lower.columns.reserve(nnz);
    const auto append = [&](Index i, std::span<const Index> columns) {
        lower.columns.insert(lower.columns.end(), columns.begin(), columns.end());
        lower.columns.push_back(i);
        lower.row_start.push_back(static_cast<Index>(lower.columns.size()));
    };
    walk_factor(square, append, monitor);
    parallel_for(lower.rows, [&](Index i) {
        std::sort(lower.columns.begin() + lower.row_start[i], lower.columns.begin() + lower.row_start[i + 1]);
    });
    return {std::move(lower), Vector(Buffer<double>(nnz, 1.0))};
}

Permutation postordered(const Pattern& graph, const Permutation& order) {
    const Pattern ordered = permuted(graph, {order, order});
    return composed(order, EliminationTree(as_columns(ordered), false).postorder);
}

Index structural_rank(const Matrix& matrix) {
    const Matrix nonzero = without_zeros(matrix);
    const cs_di a = as_columns(nonzero.pattern());
    constexpr int shuffled = 1; // In their own order, some matrices take quadratic time.
    return static_cast<Index>(std::ranges::count_if(take_indices(cs_di_maxtrans(&a, shuffled), a.m),
                                                    [](Index j) { return j >= 0; }));
}

} // namespace sparsescope
