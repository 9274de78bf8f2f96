#include "engine/solve/incomplete.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/numbering.hpp"
#include "engine/core/table.hpp"

#include <array>

namespace sparsescope {
namespace {

/// A large enough shift makes the matrix diagonally dominant, and then IC(0) exists (Manteuffel, 1980).
constexpr std::array growing_shifts{1e-3, 1e-2, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 100.0, 1e3, 1e4};

/// A diagonal entry that no shift can mend, since a shift only scales it.
std::optional<FactorReport> hopeless_diagonal(const Matrix& matrix, const FactorSettings& settings) {
    const Pattern& pattern = matrix.pattern();
    const bool positive = settings.needs_positive_diagonal();
    // Elimination may fill a stored zero before it divides by it, and a block stores its whole diagonal.
    const bool may_be_zero = !positive && !settings.is_diagonal();
    if (may_be_zero && settings.has_blocks()) {
        return std::nullopt;
    }
    const Index row = matrix.values().visit([&](const auto& values) {
        return parallel_find(pattern.rows, [&](Index i) {
            const Index at = pattern.find(i, i);
            return at == Pattern::absent || (!may_be_zero && !is_good_pivot(values[at], positive));
        });
    });
    if (row == pattern.rows) {
        return std::nullopt;
    }
    const Index at = pattern.find(row, row);
    const std::string found = at == Pattern::absent
                                  ? "it has no diagonal entry"
                                  : "its diagonal entry is " + format_value(matrix.values()[at]);
    return FactorReport{.succeeded = false,
                        .bad_pivot_row = row,
                        .story = fmt::format("{} has a {} pivot in row {{}}: {}.",
                                             row_for(preconditioners(), settings.kind).title,
                                             positive ? "non-positive" : "zero", found)};
}

std::string describe(const FactorReport& report, const FactorSettings& settings) {
    const std::string breakdown =
        fmt::format("{} met a {} pivot in row {{}}", row_for(preconditioners(), settings.kind).title,
                    settings.is_cholesky() ? "non-positive" : "zero or overflowing");
    if (report.succeeded) {
        return fmt::format("{}, so it was retried with a diagonal shift. It factored A + {} diag(A).",
                           breakdown, report.shift);
    }
    if (settings.is_cholesky() && !settings.shift) {
        return fmt::format("{}, and no diagonal shift up to {} helped.", breakdown, report.shift);
    }
    return settings.shift ? fmt::format("{}, with a diagonal shift of {}.", breakdown, report.shift)
                          : breakdown + ".";
}

/// Gershgorin's bound, on whichever of D⁻¹ A and its symmetric form gives the smaller.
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

Count count_common(std::span<const Index> some, std::span<const Index> others) {
    if (some.size() > others.size()) {
        std::swap(some, others);
    }
    return std::ranges::count_if(some, [&](Index j) { return std::ranges::binary_search(others, j); });
}

} // namespace

std::string FactorSettings::key() const {
    return fmt::format("{} {} {} {}", row_for(preconditioners(), kind).name, shift.value_or(-1),
                       has_blocks() ? block : 0, kind == Preconditioner::chebyshev ? degree : 0);
}

std::string FactorReport::message() const {
    return fmt::format(fmt::runtime(story), shown_index(bad_pivot_row.value_or(0)));
}

FactorReport factor_with_shifts(const Matrix& matrix, const FactorSettings& settings,
                                const FactorAttempt& attempt, const Monitor& monitor) {
    monitor.report("Factoring");
    // A factorization needs its diagonal entries to exist. Inverting a diagonal finds any fault by itself.
    if (const auto hopeless = settings.is_diagonal() ? std::nullopt : hopeless_diagonal(matrix, settings)) {
        return *hopeless;
    }
    FactorReport report{.shift = settings.is_diagonal() ? 0 : settings.shift.value_or(0)};
    report.bad_pivot_row = attempt(report.shift);
    if (!report.bad_pivot_row) {
        return report;
    }
    if (const auto hopeless = settings.is_diagonal() ? hopeless_diagonal(matrix, settings) : std::nullopt) {
        return *hopeless;
    }
    report.succeeded = false;
    if (settings.is_cholesky() && !settings.shift) {
        for (auto shift = growing_shifts.begin(); !report.succeeded && shift != growing_shifts.end();
             ++shift) {
            monitor.report(fmt::format("Factoring with a shift of {}", *shift));
            report.shift = *shift;
            report.succeeded = !attempt(*shift);
        }
    }
    report.story = describe(report, settings);
    return report;
}

Buffer<Index> diagonal_positions(const Pattern& pattern) {
    Buffer<Index> positions(pattern.rows);
    parallel_for(pattern.rows, [&](Index i) { positions[i] = pattern.find(i, i); });
    return positions;
}

Polynomial fit_polynomial(const Matrix& matrix, const FactorSettings& settings) {
    if (settings.kind != Preconditioner::chebyshev) {
        return {};
    }
    const double upper = matrix.visit([](const auto& a) { return bound_eigenvalues(a); });
    // Over an interval of this ratio, the polynomial cuts the error to about a quarter.
    const double ratio = (settings.degree + 1.0) * (settings.degree + 1.0);
    return {settings.degree, upper / ratio, upper};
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
