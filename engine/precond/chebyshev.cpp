#include "engine/precond/chebyshev.hpp"

namespace sparsescope::precond {
namespace {

/// It takes whichever of D⁻¹ A and its symmetric form gives the smaller bound.
template <class T>
double bound_eigenvalues(const Csr<T>& a) {
    const Pattern& pattern = *a.pattern;
    Buffer<double> roots(pattern.rows);
    parallel_for(pattern.rows, [&](Index i) { roots[i] = std::sqrt(std::abs(a.at(i, i))); });
    const auto bound = [&](bool symmetric) {
        const auto largest_in = [&](Index begin, Index end) {
            double largest = 1;
            for (Index i = begin; i < end; ++i) {
                double sum = 0;
                for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                    sum += std::abs((*a.values)[k]) / roots[symmetric ? pattern.columns[k] : i];
                }
                largest = std::max(largest, sum / roots[i]);
            }
            return largest;
        };
        return parallel_reduce(Ranges(pattern.rows), 1.0, largest_in, std::ranges::max);
    };
    return std::min(bound(false), bound(true));
}

} // namespace

EigenvalueBound::EigenvalueBound(const Matrix& a)
    : upper(a.visit([](const auto& csr) { return bound_eigenvalues(csr); })) {}

} // namespace sparsescope::precond
