#include "engine/precond/pivots.hpp"

#include "engine/core/parallel.hpp"
#include "engine/core/text.hpp"

namespace sparsescope {
namespace {

/// A large enough shift makes the matrix diagonally dominant, and then IC(0) exists (Manteuffel, 1980).
constexpr std::array growing_shifts{1e-3, 1e-2, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 100.0, 1e3, 1e4};

std::optional<FactorReport> first_fault(const Matrix& matrix, Preconditioner kind, bool positive,
                                        bool may_be_zero) {
    const Pattern& pattern = matrix.pattern();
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
                        .story = fmt::format("{} has a {} pivot in row {{}}: {}.", kind->title,
                                             positive ? "non-positive" : "zero", found)};
}

} // namespace

std::string FactorReport::message(IndexOrigin origin) const {
    return fmt::format(fmt::runtime(story), origin.shown(bad_pivot_row.value_or(0)));
}

std::optional<FactorReport> check_diagonal(const Matrix& matrix, Preconditioner kind, bool must_be_positive) {
    return first_fault(matrix, kind, must_be_positive, false);
}

FactorReport factor_with_shifts(const Matrix& matrix, Preconditioner kind, bool cholesky,
                                std::optional<double> shift, const FactorAttempt& attempt,
                                const Monitor& monitor) {
    monitor.report("Factoring");
    // No shift mends such a fault, since it only scales the entry. LU may fill a stored zero before it
    // divides by it, and a block stores its whole diagonal.
    if (const auto fault = cholesky || kind->usual_block == 0 ? first_fault(matrix, kind, cholesky, !cholesky)
                                                              : std::nullopt) {
        return *fault;
    }
    FactorReport report{.shift = shift.value_or(0), .bad_pivot_row = attempt(shift.value_or(0))};
    if (!report.bad_pivot_row) {
        return report;
    }
    report.story = fmt::format("{} met a {} pivot in row {{}}", kind->title,
                               cholesky ? "non-positive" : "zero or overflowing");
    report.succeeded = false;
    if (!cholesky || shift) {
        report.story += shift ? fmt::format(", with a diagonal shift of {}.", *shift) : ".";
        return report;
    }
    report.succeeded = std::ranges::any_of(growing_shifts, [&](double next) {
        monitor.report(fmt::format("Factoring with a shift of {}", next));
        return !attempt(report.shift = next);
    });
    report.story +=
        report.succeeded
            ? fmt::format(", so it was retried with a diagonal shift. It factored A + {} diag(A).",
                          report.shift)
            : fmt::format(", and no diagonal shift up to {} helped.", report.shift);
    return report;
}

} // namespace sparsescope
