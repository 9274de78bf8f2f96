#pragma once

#include "engine/core/monitor.hpp"
#include "engine/ordering/permutation.hpp"

// What a factor will look like, from the pattern alone (Davis, Direct Methods for Sparse Linear Systems).
namespace sparsescope {

/// Of Cholesky's L, with its diagonal, for the pattern of A + A'. For a rectangular A, of QR's R.
struct FactorForecast {
    Count nnz = 0;
    double flops = 0; ///< The sum of the squared column counts, as CHOLMOD counts them.

    /// Of the values. The solvers share one list of indices among many columns.
    [[nodiscard]] Count bytes(ScalarType type) const;
    /// L and U on this pattern and its transpose, with one diagonal.
    [[nodiscard]] FactorForecast as_lu(Index size) const { return {2 * nnz - size, 2 * flops}; }
};

FactorForecast forecast_factor(const Pattern& pattern);

/// For R, whatever the shape. A wide matrix is factored as its transpose.
FactorForecast forecast_qr(const Pattern& pattern);

/// Calls `visit(i, columns)` for each row of L, with its columns left of the diagonal in no order.
void walk_factor(const Pattern& square, const std::function<void(Index, std::span<const Index>)>& visit,
                 const Monitor& monitor = {});

/// L's pattern, with ones for values.
Matrix symbolic_factor(const Pattern& square, const Monitor& monitor = {});

/// An order with the same fill in which columns that can share a dense block lie side by side.
Permutation postordered(const Pattern& graph, const Permutation& order);

/// The most entries, other than stored zeros, of which no two share a row or a column.
Index structural_rank(const Matrix& matrix);

} // namespace sparsescope
