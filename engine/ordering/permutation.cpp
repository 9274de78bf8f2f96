#include "engine/ordering/permutation.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/text.hpp"

#include <numeric>
#include <utility>

namespace sparsescope {
namespace {

/// Calls `moved(to, from)` with the new and the old position of each entry.
template <class Moved>
Pattern move_entries(const Pattern& from, const Renumbering& renumbering, const Moved& moved) {
    require_memory(bytes_of(from.row_start, from.columns), "The reordered matrix");
    Pattern to{from.rows, from.cols, Buffer<Index>(from.row_start.size()), Buffer<Index>(from.nnz())};
    parallel_for(from.rows,
                 [&](Index i) { to.row_start[i + 1] = from.row_length(old_index(renumbering.rows, i)); });
    lengths_to_starts(to.row_start);
    const Permutation new_column = inverted(renumbering.cols);
    parallel_ranges(Ranges(from.rows), [&](Index begin, Index end) {
        std::vector<std::pair<Index, Index>> row;
        for (Index i = begin; i < end; ++i) {
            const Index source = old_index(renumbering.rows, i);
            row.clear();
            for (Index k = from.row_start[source]; k < from.row_start[source + 1]; ++k) {
                row.emplace_back(old_index(new_column, from.columns[k]), k);
            }
            std::ranges::sort(row);
            for (Index at = to.row_start[i]; const auto& [column, position] : row) {
                to.columns[at] = column;
                moved(at++, position);
            }
        }
    });
    return to;
}

std::vector<double> listed_indices(const Matrix& contents) {
    const Pattern& pattern = contents.pattern();
    const bool vector = pattern.rows == 1 || pattern.cols == 1;
    if (contents.is_complex() || (!vector && pattern.rows != pattern.cols)) {
        refuse("A permutation is a vector of indices or a square matrix of ones, but this is a {}{} x {} "
               "matrix.",
               contents.is_complex() ? "complex " : "", pattern.rows, pattern.cols);
    }
    std::vector<double> indices(std::max(pattern.rows, pattern.cols));
    for (Index i = 0; i < pattern.rows; ++i) {
        if (!vector && (pattern.row_length(i) != 1 || contents.values()[pattern.row_start[i]] != 1.0)) {
            refuse("A permutation matrix has a single 1 in each row, but row {} does not.", i + 1);
        }
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
            indices[vector ? i + pattern.columns[k] : i] =
                vector ? contents.values()[k].real() : pattern.columns[k] + 1;
        }
    }
    return indices;
}

} // namespace

Permutation identity_permutation(Index size) {
    Permutation identity(size);
    std::iota(identity.begin(), identity.end(), 0);
    return identity;
}

Permutation inverted(const Permutation& permutation) {
    Permutation inverse(permutation.size());
    parallel_for(static_cast<Index>(permutation.size()), [&](Index i) { inverse[permutation[i]] = i; });
    return inverse;
}

Permutation composed(const Permutation& first, const Permutation& second) {
    Permutation both = second.empty() ? first : second;
    parallel_for(static_cast<Index>(second.size()), [&](Index i) { both[i] = old_index(first, second[i]); });
    return both;
}

Pattern permuted(const Pattern& pattern, const Renumbering& renumbering) {
    return move_entries(pattern, renumbering, [](Index /*to*/, Index /*from*/) {});
}

Matrix permuted(const Matrix& matrix, const Renumbering& renumbering) {
    if (renumbering.is_empty()) {
        return matrix;
    }
    return matrix.values().visit([&]<class T>(const Buffer<T>& old_values) {
        require_memory(bytes_of(old_values, matrix.pattern().columns), "The reordered matrix");
        Buffer<T> values(old_values.size());
        Pattern pattern = move_entries(matrix.pattern(), renumbering,
                                       [&](Index to, Index from) { values[to] = old_values[from]; });
        return Matrix(std::move(pattern), Vector(std::move(values)));
    });
}

Matrix permutation_matrix(const Permutation& permutation, Index size) {
    return build_rows<double>(size, size,
                              [&](Index i, const auto& emit) { emit(old_index(permutation, i), 1.0); });
}

Permutation as_permutation(const Matrix& contents) {
    const std::vector<double> indices = listed_indices(contents);
    const auto size = static_cast<Index>(indices.size());
    const int base = std::ranges::find(indices, 0.0) != indices.end() ? 0 : 1;
    Permutation permutation(size);
    std::vector<Index> listed_at(size, Pattern::absent);
    for (Index i = 0; i < size; ++i) {
        const double index = indices[i] - base;
        if (index != std::floor(index) || index < 0 || index >= size) {
            refuse("Entry {} of the permutation is {}, not a whole number from {} to {}.", i + 1, indices[i],
                   base, size - 1 + base);
        }
        permutation[i] = static_cast<Index>(index);
        if (const Index earlier = std::exchange(listed_at[permutation[i]], i); earlier != Pattern::absent) {
            refuse("The permutation lists {} twice, in entries {} and {}.", indices[i], earlier + 1, i + 1);
        }
    }
    return permutation;
}

} // namespace sparsescope
