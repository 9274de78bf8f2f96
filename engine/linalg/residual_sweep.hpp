#pragma once

#include "engine/storage/csr.hpp"

// The verdict's one pass over the matrix, which both devices compile. verdict.hpp defines the figures.
namespace sparsescope {

inline constexpr double unit_roundoff = std::numeric_limits<double>::epsilon() / 2;

/// Within a factor of √2 of the magnitude, and far quicker for a complex number.
template <class T>
SPARSESCOPE_PORTABLE double abs1(T value) {
    return is_complex<T> ? std::abs(real_part(value)) + std::abs(imaginary_part(value))
                         : std::abs(real_part(value));
}

template <class T>
SPARSESCOPE_PORTABLE double magnitude(T value) {
    return is_complex<T> ? std::hypot(real_part(value), imaginary_part(value)) : std::abs(real_part(value));
}

template <class T>
struct RowSum {
    T residual{};
    double size = 0;
    double terms = 0; ///< Without b.
    T diagonal{};
};

template <class T>
SPARSESCOPE_PORTABLE RowSum<T> sum_row(const CsrView<T>& a, const T* x, T b, Index i) {
    RowSum<T> row;
    T sum{};
    for (Index k = a.row_start[i], end = a.row_start[i + 1]; k < end; ++k) {
        const T term = a.values[k] * x[a.columns[k]];
        sum += term;
        row.size += abs1(a.values[k]);
        row.terms += abs1(term);
        if (a.columns[k] == i) {
            row.diagonal = a.values[k];
        }
    }
    row.residual = b - sum;
    return row;
}

/// The squared norms of r, b and t, with the rows in one scaling.
struct ScaledNorms {
    double residual = 0;
    double rhs = 0;
    double terms = 0;

    SPARSESCOPE_PORTABLE void add(double weight, double r, double b, double t) {
        residual += (weight * r) * (weight * r);
        rhs += (weight * b) * (weight * b);
        terms += (weight * t) * (weight * t);
    }
    SPARSESCOPE_PORTABLE ScaledNorms operator+(const ScaledNorms& more) const {
        return {residual + more.residual, rhs + more.rhs, terms + more.terms};
    }
};

/// The largest of some quotients; infinite if a denominator is not positive.
struct LargestQuotient {
    double value = 0;

    SPARSESCOPE_PORTABLE void take(double numerator, double denominator) {
        if (denominator <= 0) {
            value = std::numeric_limits<double>::infinity();
        } else if (numerator > value * denominator) {
            value = numerator / denominator;
        }
    }
};

struct SweepUnits {
    double per_unknown; ///< 1 over the largest unknown.
    double least_share; ///< Terms count as at least this share of the largest unknown.
};

struct RowTotals {
    ScaledNorms by_size;
    ScaledNorms by_terms;
    bool has_faint_rows = false; ///< Where all unknowns are too small to be judged beside the largest.
    bool has_unmet_load = false;
    bool has_load_on_nothing = false;
    // If M is A's comparison matrix and M v > 0, then |error| ≤ v max |r| / (M v) (Varah, 1975, for v = 1).
    LargestQuotient by_ones;
    LargestQuotient by_x;

    /// Returns the row's residual.
    template <class T>
    SPARSESCOPE_PORTABLE T add_row(const CsrView<T>& a, const T* x, T b, Index i, SweepUnits units) {
        const RowSum<T> row = sum_row(a, x, b, i);
        const double per_size = 1 / std::max(row.size, std::numeric_limits<double>::min());
        const double r = abs1(row.residual) * per_size * units.per_unknown;
        const double load = abs1(b) * per_size * units.per_unknown;
        const double terms = row.terms * per_size * units.per_unknown;
        const double t = terms + load;
        by_size.add(1, r, load, t);
        by_terms.add(1 / std::max(t, units.least_share), r, load, t);
        has_faint_rows |= t < units.least_share && r > 0;
        has_unmet_load |= load > 0 && r > 1e-3 * load;
        has_load_on_nothing |= row.size == 0 && b != T{};
        if (std::min(by_ones.value, by_x.value) < std::numeric_limits<double>::infinity()) {
            const double doubt = r + 4 * unit_roundoff * t;
            const double twice = (2 - 16 * unit_roundoff) * magnitude(row.diagonal) * per_size;
            by_ones.take(doubt, twice - 1);
            by_x.take(doubt, twice > 0 ? twice * magnitude(x[i]) * units.per_unknown - terms : 0);
        }
        return row.residual;
    }

    SPARSESCOPE_PORTABLE RowTotals operator+(const RowTotals& more) const {
        return {by_size + more.by_size,
                by_terms + more.by_terms,
                has_faint_rows || more.has_faint_rows,
                has_unmet_load || more.has_unmet_load,
                has_load_on_nothing || more.has_load_on_nothing,
                {std::max(by_ones.value, more.by_ones.value)},
                {std::max(by_x.value, more.by_x.value)}};
    }
};

struct ResidualSweep {
    RowTotals totals;
    Vector residual;
};

} // namespace sparsescope
