#include "engine/solve/incomplete.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/table.hpp"

#include <array>

namespace sparsescope {
namespace {

/// A large enough shift makes the matrix diagonally dominant, and then IC(0) exists (Manteuffel, 1980).
constexpr std::array growing_shifts{1e-3, 1e-2, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 100.0, 1e3, 1e4};

/// A diagonal entry that no shift can mend, since a shift only scales it.
std::optional<FactorReport> hopeless_diagonal(const Matrix& matrix, Preconditioner kind) {
    const Pattern& pattern = matrix.pattern();
    const Index row = parallel_find(pattern.rows, [&](Index i) {
        const Index at = pattern.find(i, i);
        // Elimination may fill a stored zero before ILU(0) divides by it.
        return at == Pattern::absent ||
               (kind != Preconditioner::ilu0 && !is_good_pivot(matrix.values()[at], kind));
    });
    if (row == pattern.rows) {
        return std::nullopt;
    }
    const Index at = pattern.find(row, row);
    const std::string_view title = row_for(preconditioners(), kind).title;
    const std::string found = at == Pattern::absent
                                  ? "it has no diagonal entry"
                                  : "its diagonal entry is " + format_value(matrix.values()[at]);
    return FactorReport{.succeeded = false,
                        .bad_pivot_row = row,
                        .message = fmt::format("{} has a {} pivot in row {}: {}.", title,
                                               kind == Preconditioner::ic0 ? "non-positive" : "zero", row + 1,
                                               found)};
}

std::string describe(const FactorReport& report, const FactorSettings& settings, Index row) {
    const bool cholesky = settings.kind == Preconditioner::ic0;
    const std::string breakdown =
        fmt::format("{} met a {} pivot in row {}", row_for(preconditioners(), settings.kind).title,
                    cholesky ? "non-positive" : "zero or overflowing", row + 1);
    if (report.succeeded) {
        return fmt::format("{}, so it was retried with a diagonal shift. It factored A + {} diag(A).",
                           breakdown, report.shift);
    }
    if (cholesky && !settings.shift) {
        return fmt::format("{}, and no diagonal shift up to {} helped.", breakdown, report.shift);
    }
    return settings.shift ? fmt::format("{}, with a diagonal shift of {}.", breakdown, report.shift)
                          : breakdown + ".";
}

} // namespace

std::string FactorSettings::key() const {
    return fmt::format("{} {}", row_for(preconditioners(), kind).name, shift.value_or(-1));
}

FactorReport factor_with_shifts(const Matrix& matrix, const FactorSettings& settings,
                                const FactorAttempt& attempt, const Monitor& monitor) {
    monitor.report("Factoring");
    if (std::optional<FactorReport> hopeless = hopeless_diagonal(matrix, settings.kind)) {
        return *hopeless;
    }
    FactorReport report{.shift = settings.is_incomplete() ? settings.shift.value_or(0) : 0};
    const std::optional<Index> bad_row = attempt(report.shift);
    if (!bad_row) {
        return report;
    }
    report.succeeded = false;
    report.bad_pivot_row = bad_row;
    if (settings.kind == Preconditioner::ic0 && !settings.shift) {
        for (auto shift = growing_shifts.begin(); !report.succeeded && shift != growing_shifts.end();
             ++shift) {
            monitor.report(fmt::format("Factoring with a shift of {}", *shift));
            report.shift = *shift;
            report.succeeded = !attempt(*shift);
        }
    }
    report.message = describe(report, settings, *bad_row);
    return report;
}

Buffer<Index> diagonal_positions(const Pattern& pattern) {
    Buffer<Index> positions(pattern.rows);
    parallel_for(pattern.rows, [&](Index i) { positions[i] = pattern.find(i, i); });
    return positions;
}

template <class T>
std::optional<Index> invert_diagonal(const Matrix& matrix, Buffer<T>& inverse) {
    inverse.resize(matrix.rows());
    matrix.visit([&](const auto& a) {
        parallel_for(matrix.rows(), [&](Index i) { inverse[i] = scalar_cast<T>(1.0 / a.at(i, i)); });
    });
    const Index row = parallel_find(
        matrix.rows(), [&](Index i) { return !is_good_pivot(inverse[i], Preconditioner::jacobi); });
    return row < matrix.rows() ? std::optional(row) : std::nullopt;
}

Factors split_factors(const Matrix& combined, Preconditioner kind) {
    return combined.visit([&]<class T>(const Csr<T>& a) {
        const Pattern& pattern = *a.pattern;
        const auto triangle = [&](auto order, bool unit_diagonal) {
            return build_rows<T>(pattern.rows, pattern.cols, [&](Index i, const auto& emit) {
                for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                    if (const Index j = pattern.columns[k]; order(j, i)) {
                        emit(j, unit_diagonal && j == i ? T(1) : (*a.values)[k]);
                    }
                }
            });
        };
        if (kind == Preconditioner::ic0) {
            return Factors{triangle(std::less_equal{}, false)};
        }
        return Factors{triangle(std::less_equal{}, true), triangle(std::greater_equal{}, false)};
    });
}

#define INSTANTIATE(T) template std::optional<Index> invert_diagonal(const Matrix&, Buffer<T>&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)

} // namespace sparsescope
