#include "engine/ordering/graph.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/triplets.hpp"
#include "engine/ordering/csparse.hpp"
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

Matrix without_zeros(const Matrix& matrix) {
    return select_entries(matrix, [](Index /*i*/, Index /*j*/, auto value) { return value != 0.0; });
}

Pattern transposed(const Pattern& pattern) {
    require_memory(bytes_of(pattern.columns) + Count{pattern.cols} * 2 * Count{sizeof(Index)},
                   "The transposed pattern");
    Pattern flipped{pattern.cols, pattern.rows, Buffer<Index>(Count{pattern.cols} + 1, 0),
                    Buffer<Index>(pattern.nnz())};
    for (const Index j : pattern.columns) {
        ++flipped.row_start[j + 1];
    }
    lengths_to_starts(flipped.row_start);
    Buffer<Index> next = flipped.row_start;
    for (Index i = 0; i < pattern.rows; ++i) {
        for (const Index j : pattern.row(i)) {
            flipped.columns[next[j]++] = i;
        }
    }
    return flipped;
}

Pattern adjacency(const Pattern& pattern) {
    const Pattern flipped = transposed(pattern);
    const auto for_each_row = [&](const auto& take) {
        parallel_ranges(Ranges(pattern.rows), [&](Index begin, Index end) {
            std::vector<Index> neighbours;
            for (Index i = begin; i < end; ++i) {
                neighbours.clear();
                std::ranges::set_union(pattern.row(i), flipped.row(i), std::back_inserter(neighbours));
                std::erase(neighbours, i);
                take(i, neighbours);
            }
        });
    };
    Pattern graph{pattern.rows, pattern.rows, Buffer<Index>(pattern.row_start.size())};
    for_each_row([&](Index i, const auto& row) { graph.row_start[i + 1] = static_cast<Index>(row.size()); });
    lengths_to_starts(graph.row_start);
    require_memory(graph.nnz() * Count{sizeof(Index)}, "The matrix's graph");
    graph.columns.resize(graph.nnz());
    for_each_row([&](Index i, const auto& row) {
        std::ranges::copy(row, graph.columns.begin() + graph.row_start[i]);
    });
    return graph;
}

Index bandwidth(const Pattern& pattern) {
    Index widest = 0;
    for (Index i = 0; i < pattern.rows; ++i) {
        if (const std::span<const Index> row = pattern.row(i); !row.empty()) {
            widest = std::max({widest, i - row.front(), row.back() - i});
        }
    }
    return widest;
}

BlockStructure find_block_structure(const Matrix& matrix) {
    if (matrix.rows() == 0 || matrix.cols() == 0) {
        return {};
    }
    const Pattern columns = transposed(without_zeros(matrix).pattern());
    cs_di a = as_columns(columns);
    const std::shared_ptr<cs_did> found = dulmage_mendelsohn(columns);
    // rr and cc bound the coarse parts: underdetermined, square and overdetermined.
    return {found->rr[3],
            found->nb,
            a.m == a.n ? own(cs_di_scc(&a), cs_di_dfree)->nb : 0,
            {found->p + found->rr[2], found->p + found->rr[4]},
            {found->q + found->cc[0], found->q + found->cc[2]}};
}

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
