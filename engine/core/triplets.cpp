#include "engine/core/triplets.hpp"

#include "engine/core/build_rows.hpp"

#include <array>

namespace sparsescope {
namespace {

/// Compressed rows whose columns may still be unsorted or repeated.
template <class T>
struct LooseRows {
    Pattern pattern;
    Buffer<T> values;
};

template <class T>
LooseRows<T> adopt_sorted_rows(Triplets<T> triplets) {
    const Index count = triplets.size();
    Buffer<Index> starts(Count{triplets.rows} + 1);
    // Entry k starts every row after its predecessor's, up to its own.
    parallel_for(count, [&](Index k) {
        for (Index i = k == 0 ? 0 : triplets.row[k - 1] + 1; i <= triplets.row[k]; ++i) {
            starts[i] = k;
        }
    });
    std::fill(starts.begin() + (count == 0 ? 0 : triplets.row.back() + 1), starts.end(), count);
    return {{triplets.rows, triplets.cols, std::move(starts), std::move(triplets.column)},
            std::move(triplets.value)};
}

/// A stable counting sort. Each thread reads all row indices and moves only those of its own rows.
template <class T>
LooseRows<T> scatter_into_rows(Triplets<T> triplets) {
    const Index count = triplets.size();
    require_memory(count * Count{sizeof(Index) + sizeof(T)} + Count{triplets.rows} * 8,
                   "Sorting the entries");
    static constexpr Index batch = 2048;
    const Ranges shares(triplets.rows, std::max(Ranges::default_grain, triplets.rows / thread_count() + 1));
    const auto for_own_entries = [&](const auto& work) {
        parallel_ranges(shares, [&](Index begin, Index end) {
            // Picked out without a branch: in a shuffled file it would be mispredicted, and the cache misses
            // of the work could not overlap.
            std::array<Index, batch> own{};
            for (Index k = 0; k < count;) {
                std::size_t found = 0;
                for (const Index last = k + std::min(batch, count - k); k < last; ++k) {
                    own[found] = k;
                    found +=
                        static_cast<unsigned>(triplets.row[k] - begin) < static_cast<unsigned>(end - begin)
                            ? 1
                            : 0;
                }
                work(std::span<const Index>(own.data(), found));
            }
        });
    };

    Buffer<Index> starts(Count{triplets.rows} + 1, 0);
    for_own_entries([&](std::span<const Index> own) {
        for (const Index k : own) {
            ++starts[triplets.row[k] + 1];
        }
    });
    lengths_to_starts(starts);

    Buffer<Index> next = starts;
    Buffer<Index> columns(count);
    Buffer<T> values(count);
    for_own_entries([&](std::span<const Index> own) {
        std::array<Index, batch> targets;
        for (std::size_t m = 0; m < own.size(); ++m) {
            targets[m] = next[triplets.row[own[m]]]++;
        }
        for (std::size_t m = 0; m < own.size(); ++m) {
            const Index ahead = targets[std::min(m + 16, own.size() - 1)];
            __builtin_prefetch(&columns[ahead], 1);
            __builtin_prefetch(&values[ahead], 1);
            columns[targets[m]] = triplets.column[own[m]];
            values[targets[m]] = triplets.value[own[m]];
        }
    });
    return {{triplets.rows, triplets.cols, std::move(starts), std::move(columns)}, std::move(values)};
}

/// Stable, so that repeats are summed in the order given.
template <class T>
void sort_row(std::span<Index> columns, T* values) {
    constexpr std::size_t short_row = 48;
    if (columns.size() <= short_row) {
        for (std::size_t k = 1; k < columns.size(); ++k) {
            for (std::size_t at = k; at > 0 && columns[at - 1] > columns[at]; --at) {
                std::swap(columns[at - 1], columns[at]);
                std::swap(values[at - 1], values[at]);
            }
        }
        return;
    }
    std::vector<std::pair<Index, T>> entries(columns.size());
    for (std::size_t k = 0; k < columns.size(); ++k) {
        entries[k] = {columns[k], values[k]};
    }
    std::ranges::stable_sort(entries, {}, &std::pair<Index, T>::first);
    for (std::size_t k = 0; k < columns.size(); ++k) {
        std::tie(columns[k], values[k]) = entries[k];
    }
}

/// Returns the number of rows in which a column repeats.
template <class T>
Index sort_rows(LooseRows<T>& loose, const Monitor& monitor) {
    Pattern& pattern = loose.pattern;
    const auto sort_range = [&](Index begin, Index end) {
        monitor.check();
        Index with_repeats = 0;
        for (Index i = begin; i < end; ++i) {
            const std::span row(pattern.columns.data() + pattern.row_start[i], pattern.row_length(i));
            if (std::ranges::adjacent_find(row, std::greater_equal{}) != row.end()) {
                sort_row(row, loose.values.data() + pattern.row_start[i]);
                with_repeats += std::ranges::adjacent_find(row) != row.end() ? 1 : 0;
            }
        }
        return with_repeats;
    };
    return parallel_reduce(Ranges(pattern.rows), Index{0}, sort_range, std::plus{});
}

template <class T>
Matrix sum_repeats(const LooseRows<T>& sorted, const Monitor& monitor) {
    const Pattern& pattern = sorted.pattern;
    const auto describe = [&](Index i, const auto& emit) {
        for (Index k = pattern.row_start[i], end = pattern.row_start[i + 1]; k < end;) {
            const Index column = pattern.columns[k];
            T sum = sorted.values[k++];
            while (k < end && pattern.columns[k] == column) {
                sum += sorted.values[k++];
            }
            emit(column, sum);
        }
    };
    return build_rows<T>(pattern.rows, pattern.cols, describe, monitor);
}

} // namespace

template <class T>
Matrix assemble(Triplets<T> triplets, const Monitor& monitor) {
    const Index count = require_index(std::ssize(triplets.value), "entries");
    require_memory(Count{triplets.rows} * Count{sizeof(Index)}, "The matrix");
    const auto out_of_order = [&](Index k) { return k > 0 && triplets.row[k - 1] > triplets.row[k]; };
    LooseRows<T> loose = parallel_find(count, out_of_order) == count ? adopt_sorted_rows(std::move(triplets))
                                                                     : scatter_into_rows(std::move(triplets));
    if (sort_rows(loose, monitor) > 0) {
        return sum_repeats(loose, monitor);
    }
    return {std::move(loose.pattern), Vector(std::move(loose.values))};
}

Buffer<Index> expand_rows(const Pattern& pattern) {
    Buffer<Index> rows(pattern.nnz());
    parallel_for(pattern.rows, [&](Index i) {
        std::fill_n(rows.begin() + pattern.row_start[i], pattern.row_length(i), i);
    });
    return rows;
}

Matrix transpose(const Matrix& matrix) {
    return matrix.visit([]<class T>(const Csr<T>& csr) {
        const Pattern& pattern = *csr.pattern;
        require_memory(bytes_of(pattern.columns, pattern.columns, *csr.values), "The transpose");
        return assemble(
            Triplets<T>{pattern.cols, pattern.rows, pattern.columns, expand_rows(pattern), *csr.values});
    });
}

Matrix adjoint(const Matrix& matrix) {
    Matrix transposed = transpose(matrix);
    if (!matrix.is_complex()) {
        return transposed;
    }
    Buffer<Complex> values = *transposed.values().as<Complex>();
    parallel_for(matrix.nnz(), [&](Index k) { values[k] = std::conj(values[k]); });
    return {transposed.shared_pattern(), Vector(std::move(values))};
}

#define INSTANTIATE(T) template Matrix assemble(Triplets<T>, const Monitor&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope
