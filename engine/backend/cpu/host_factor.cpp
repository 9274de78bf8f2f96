#include "engine/backend/cpu/host_factor.hpp"

#include "engine/core/memory.hpp"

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

} // namespace

template <class T>
HostFactor<T>::HostFactor(const Matrix& a, const FactorSettings& settings, Timings& timings,
                          const Monitor& monitor)
    : kind_(settings.kind), pattern_(a.shared_pattern()) {
    if (kind_ == Preconditioner::none) {
        return;
    }
    FactorAttempt attempt = [&](double /*shift*/) { return invert_diagonal(a, inverse_pivots_); };
    if (settings.is_incomplete()) {
        require_memory((Count{a.nnz()} + 2 * Count{a.rows()}) * Count{sizeof(T)}, "The factor");
        diagonal_ = timings.measure(Phase::analysis, [&] { return diagonal_positions(*pattern_); });
        attempt = [&, values = a.values().as<T>()](double shift) { return factor(*values, shift, monitor); };
    }
    report_ =
        timings.measure(Phase::factor, [&] { return factor_with_shifts(a, settings, attempt, monitor); });
    if (!report_.succeeded) {
        values_ = {};
    }
}

template <class T>
const T* HostFactor<T>::inverse_diagonal() const {
    return kind_ == Preconditioner::jacobi ? inverse_pivots_.data() : nullptr;
}

template <class T>
std::optional<Index> HostFactor<T>::factor(const Buffer<T>& a, double shift, const Monitor& monitor) {
    const Pattern& pattern = *pattern_;
    values_ = a;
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
        if (kind_ == Preconditioner::ic0) {
            eliminate_cholesky_row(i, position_in_row);
        } else {
            eliminate_lu_row(i, position_in_row);
        }
        if (!is_good_pivot(pivot, kind_)) {
            return i;
        }
        inverse_pivots_[i] = T(1) / pivot;
        for (const Index column : pattern.row(i)) {
            position_in_row[column] = Pattern::absent;
        }
    }
    return std::nullopt;
}

// l(i,j) = (a(i,j) - Σ l(i,k) conj(l(j,k))) / l(j,j), over k < j; l(i,i)² = a(i,i) - Σ |l(i,j)|²
template <class T>
void HostFactor<T>::eliminate_cholesky_row(Index i, const Buffer<Index>& position_in_row) {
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
void HostFactor<T>::eliminate_lu_row(Index i, const Buffer<Index>& position_in_row) {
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
void HostFactor<T>::apply(const T* in, T* out) const {
    const Pattern& pattern = *pattern_;
    const bool cholesky = kind_ == Preconditioner::ic0;
    const auto remainder = [&](T value, Index first, Index last) {
        for (Index k = first; k < last; ++k) {
            value -= values_[k] * out[pattern.columns[k]];
        }
        return value;
    };
    for (Index i = 0; i < pattern.rows; ++i) {
        const T value = remainder(in[i], pattern.row_start[i], diagonal_[i]);
        out[i] = cholesky ? value * inverse_pivots_[i] : value;
    }
    for (Index i = pattern.rows - 1; i >= 0; --i) {
        if (!cholesky) {
            out[i] = remainder(out[i], diagonal_[i] + 1, pattern.row_start[i + 1]) * inverse_pivots_[i];
            continue;
        }
        // Row i of L is column i of its conjugate transpose.
        const T value = out[i] *= inverse_pivots_[i];
        for (Index k = pattern.row_start[i]; k < diagonal_[i]; ++k) {
            out[pattern.columns[k]] -= conjugate(values_[k]) * value;
        }
    }
}

SPARSESCOPE_INSTANTIATE(HostFactor)

} // namespace sparsescope
