#include "engine/linalg/factors.hpp"

#include "engine/core/build_rows.hpp"

namespace sparsescope {
namespace {

Count count_common(std::span<const Index> some, std::span<const Index> others) {
    if (some.size() > others.size()) {
        std::swap(some, others);
    }
    return std::ranges::count_if(some, [&](Index j) { return std::ranges::binary_search(others, j); });
}

} // namespace

Buffer<Index> diagonal_positions(const Pattern& pattern) {
    Buffer<Index> positions(pattern.rows);
    parallel_for(pattern.rows, [&](Index i) { positions[i] = pattern.find(i, i); });
    return positions;
}

Factors split_factors(const Matrix& combined, bool cholesky) {
    const Matrix lower = select_entries(combined, [](Index i, Index j, auto /*value*/) { return j <= i; });
    if (cholesky) {
        return {lower};
    }
    const Vector with_ones = lower.values().visit([&](auto values) {
        parallel_for(lower.rows(), [&](Index i) { values[lower.pattern().row_start[i + 1] - 1] = 1; });
        return Vector(std::move(values));
    });
    return {Matrix(lower.shared_pattern(), with_ones),
            select_entries(combined, [](Index i, Index j, auto /*value*/) { return j >= i; })};
}

double incomplete_flops(const Pattern& pattern, bool cholesky) {
    const auto part = [&](Index i, Index from, Index to) {
        return std::span(pattern.columns.data() + pattern.lower_bound(i, from),
                         pattern.columns.data() + pattern.lower_bound(i, to));
    };
    const auto flops_in = [&](Index begin, Index end) {
        Count flops = 0;
        for (Index i = begin; i < end; ++i) {
            for (const Index j : part(i, 0, i)) {
                flops += cholesky ? 3 + 2 * count_common(part(i, 0, j), part(j, 0, j))
                                  : 1 + 2 * count_common(part(i, j + 1, pattern.cols),
                                                         part(j, j + 1, pattern.cols));
            }
            flops += cholesky ? 1 : 0;
        }
        return flops;
    };
    return static_cast<double>(parallel_reduce(Ranges(pattern.rows), Count{0}, flops_in, std::plus{}));
}

} // namespace sparsescope
