#include "engine/ordering/dense_rows.hpp"

#include "engine/core/triplets.hpp"
#include "engine/ordering/orderings.hpp"

namespace sparsescope {
namespace {

constexpr std::size_t terms_in_a_sum = 128;

template <class T>
using Terms = std::vector<std::pair<Index, T>>;

/// Gives each run of terms an unknown for its sum, scaled to the size of the others. Returns their terms.
template <class T>
Terms<T> add_partial_sums(const Terms<T>& terms, Triplets<T>& entries) {
    Terms<T> sums;
    for (std::size_t first = 0; first < terms.size(); first += terms_in_a_sum) {
        const Index unknown = entries.rows++;
        ++entries.cols;
        double size = 0;
        for (const auto& [j, value] :
             std::span(terms).subspan(first, std::min(terms_in_a_sum, terms.size() - first))) {
            entries.add(unknown, j, value);
            size += std::abs(value);
        }
        entries.add(unknown, unknown, T(-size));
        sums.emplace_back(unknown, T(size));
    }
    return sums;
}

} // namespace

Index dense_row_length(const Pattern& square) {
    const double mean = static_cast<double>(square.nnz()) / std::max(square.rows, 1);
    return static_cast<Index>(
        std::min<double>(std::max({2000.0, 10 * std::sqrt(square.rows), 50 * mean}), max_index));
}

Matrix stretch_dense_rows(const Matrix& square) {
    const Pattern& pattern = square.pattern();
    const Index dense = dense_row_length(pattern);
    // Unknowns that are eliminated together share a sum, so that the sums add little fill.
    const Permutation place = inverted(compute_ordering(pattern, Ordering::amd).cols);
    return square.values().visit([&]<class T>(const Buffer<T>& values) {
        Triplets<T> entries{square.rows(), square.cols()};
        entries.reserve(Count{square.nnz()} + square.nnz() / 32);
        Terms<T> terms;
        for (Index i = 0; i < square.rows(); ++i) {
            terms.clear();
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                terms.emplace_back(pattern.columns[k], values[k]);
            }
            if (pattern.row_length(i) > dense) {
                std::erase_if(terms, [](const auto& term) { return term.second == T{}; });
                std::ranges::sort(terms, {}, [&](const auto& term) { return place[term.first]; });
                while (terms.size() > terms_in_a_sum) {
                    terms = add_partial_sums(terms, entries);
                }
            }
            for (const auto& [j, value] : terms) {
                entries.add(i, j, value);
            }
        }
        return assemble(std::move(entries));
    });
}

} // namespace sparsescope
