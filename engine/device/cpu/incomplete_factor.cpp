#include "engine/device/cpu/incomplete_factor.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"

namespace sparsescope {
namespace {

/// Calls `work(in_own, in_other)` with the two positions of each column that both stretches of entries have.
/// `position_in_row` maps a column to its position in the own row. It walks the other stretch, unless that
/// is far longer: one full row would otherwise make the factorization quadratic.
template <class Work>
void for_common_columns(const Pattern& pattern, std::pair<Index, Index> own, std::pair<Index, Index> other,
                        const Buffer<Index>& position_in_row, const Work& work) {
    if ((other.second - other.first) / 16 <= own.second - own.first) {
        for (Index k = other.first; k < other.second; ++k) {
            if (const Index at = position_in_row[pattern.columns[k]]; at != Pattern::absent) {
                work(at, k);
            }
        }
        return;
    }
    const Index* const columns = pattern.columns.data();
    for (Index at = own.first; at < own.second; ++at) {
        const Index* const found =
            std::lower_bound(columns + other.first, columns + other.second, columns[at]);
        if (found != columns + other.second && *found == columns[at]) {
            work(at, static_cast<Index>(found - columns));
        }
    }
}

/// Cuts the rows into runs of which no two share an entry. Empty unless the runs are long enough to share
/// among threads, and the pattern is symmetric.
std::vector<Index> find_stages(const Pattern& pattern) {
    const Index most = pattern.rows / (2 * Ranges::default_grain);
    std::vector<Index> starts{0};
    for (Index i = 0; i < pattern.rows && std::ssize(starts) <= most; ++i) {
        if (pattern.lower_bound(i, starts.back()) < pattern.lower_bound(i, i)) {
            starts.push_back(i);
        }
    }
    const auto is_lopsided = [&](Index i) {
        return std::ranges::any_of(pattern.row(i),
                                   [&](Index j) { return pattern.find(j, i) == Pattern::absent; });
    };
    if (std::ssize(starts) > most || parallel_find(pattern.rows, is_lopsided) < pattern.rows) {
        return {};
    }
    starts.push_back(pattern.rows);
    return starts;
}

} // namespace

template <class T>
IncompleteFactor<T>::IncompleteFactor(const Csr<T>& a, Elimination elimination)
    : pattern_(a.pattern),
      source_(a.values),
      elimination_(elimination),
      diagonal_(diagonal_positions(*pattern_)),
      stages_(find_stages(*pattern_)) {
    require_memory((Count{pattern_->nnz()} + pattern_->rows) * Count{sizeof(T)}, "The factor");
}

template <class T>
std::optional<Index> IncompleteFactor<T>::compute(double shift, Timings& timings, const Monitor& monitor) {
    return timings.measure(Phase::factor, [&] { return eliminate(shift, monitor); });
}

template <class T>
std::optional<Index> IncompleteFactor<T>::eliminate(double shift, const Monitor& monitor) {
    const Pattern& pattern = *pattern_;
    values_ = *source_;
    inverse_pivots_.resize(pattern.rows);
    Buffer<Index> position_in_row(pattern.cols, Pattern::absent);
    for (Index i = 0; i < pattern.rows; ++i) {
        if (i % 8192 == 8191) {
            monitor.report("Factoring", static_cast<double>(i) / pattern.rows);
        }
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
            position_in_row[pattern.columns[k]] = k;
        }
        T& pivot = values_[diagonal_[i]];
        pivot *= static_cast<Real<T>>(1 + shift);
        if (cholesky_) {
            eliminate_cholesky_row(i, position_in_row);
        } else if (elimination_ == Elimination::lu) {
            eliminate_lu_row(i, position_in_row);
        }
        if (!is_good_pivot(pivot, cholesky_)) {
            return i;
        }
        inverse_pivots_[i] = T(1) / pivot;
        for (const Index column : pattern.row(i)) {
            position_in_row[column] = Pattern::absent;
        }
    }
    return std::nullopt;
}

template <class T>
void IncompleteFactor<T>::prepare_sweeps() {
    source_.reset();
    if (!cholesky_ || stages_.empty()) {
        return;
    }
    // With L' held by rows, the backward sweep gathers like the forward one, and threads can share it.
    const Pattern& pattern = *pattern_;
    parallel_for(pattern.rows, [&](Index i) {
        for (Index k = diagonal_[i] + 1; k < pattern.row_start[i + 1]; ++k) {
            values_[k] = conjugate(values_[pattern.find(pattern.columns[k], i)]);
        }
    });
}

// l(i,j) = (a(i,j) - Σ l(i,k) conj(l(j,k))) / l(j,j), over k < j; l(i,i)² = a(i,i) - Σ |l(i,j)|²
template <class T>
void IncompleteFactor<T>::eliminate_cholesky_row(Index i, const Buffer<Index>& position_in_row) {
    const Pattern& pattern = *pattern_;
    double pivot = real_part(values_[diagonal_[i]]);
    for (Index k = pattern.row_start[i]; k < diagonal_[i]; ++k) {
        const Index j = pattern.columns[k];
        T entry = values_[k];
        for_common_columns(
            pattern, {pattern.row_start[i], k}, {pattern.row_start[j], diagonal_[j]}, position_in_row,
            [&](Index own, Index other) { entry -= values_[own] * conjugate(values_[other]); });
        values_[k] = entry / values_[diagonal_[j]];
        pivot -= squared_magnitude(values_[k]);
    }
    values_[diagonal_[i]] = make_scalar<T>(pivot > 0 ? std::sqrt(pivot) : pivot);
}

// Gaussian elimination in its IKJ order, which drops whatever falls outside the pattern.
template <class T>
void IncompleteFactor<T>::eliminate_lu_row(Index i, const Buffer<Index>& position_in_row) {
    const Pattern& pattern = *pattern_;
    for (Index k = pattern.row_start[i]; k < diagonal_[i]; ++k) {
        const Index j = pattern.columns[k];
        const T multiplier = values_[k] /= values_[diagonal_[j]];
        for_common_columns(pattern, {k + 1, pattern.row_start[i + 1]},
                           {diagonal_[j] + 1, pattern.row_start[j + 1]}, position_in_row,
                           [&](Index own, Index other) { values_[own] -= multiplier * values_[other]; });
    }
}

template <class T>
void IncompleteFactor<T>::apply(const T* in, T* out) const {
    const Pattern& pattern = *pattern_;

    const auto remainder = [&](T value, Index first, Index last) {
        for (Index k = first; k < last; ++k) {
            value -= values_[k] * out[pattern.columns[k]];
        }
        return value;
    };
    const auto forward = [&](Index i) {
        const T value = remainder(in[i], pattern.row_start[i], diagonal_[i]);
        out[i] = cholesky_ ? value * inverse_pivots_[i] : value;
    };
    const auto backward = [&](Index i) {
        out[i] = remainder(out[i], diagonal_[i] + 1, pattern.row_start[i + 1]) * inverse_pivots_[i];
    };
    const auto sweep_stage = [&](std::size_t end, const auto& solve_row) {
        parallel_for(stages_[end] - stages_[end - 1], [&](Index i) { solve_row(stages_[end - 1] + i); });
    };
    if (!stages_.empty()) {
        for (std::size_t end = 1; end < stages_.size(); ++end) {
            sweep_stage(end, forward);
        }
        for (std::size_t end = stages_.size() - 1; end > 0; --end) {
            sweep_stage(end, backward);
        }
        return;
    }
    for (Index i = 0; i < pattern.rows; ++i) {
        forward(i);
    }
    for (Index i = pattern.rows - 1; i >= 0; --i) {
        if (!cholesky_) {
            backward(i);
            continue;
        }
        // Row i of L is column i of its conjugate transpose.
        const T value = out[i] *= inverse_pivots_[i];
        for (Index k = pattern.row_start[i]; k < diagonal_[i]; ++k) {
            out[pattern.columns[k]] -= conjugate(values_[k]) * value;
        }
    }
}

SPARSESCOPE_INSTANTIATE(IncompleteFactor)

} // namespace sparsescope
