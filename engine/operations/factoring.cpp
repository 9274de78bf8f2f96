#include "engine/operations/factoring.hpp"

#include "engine/core/numbering.hpp"
#include "engine/core/parallel.hpp"
#include "engine/storage/bsr.hpp"

namespace sparsescope {
namespace {

/// A fault that shows without factoring.
std::optional<DirectReport> evident_fault(const PreprocessedSystem& preprocessed,
                                          const DirectSettings& settings) {
    const Matrix& a = preprocessed.matrix;
    if (is_cholesky(settings.method) && !preprocessed.facts.positive_diagonal) {
        const Index row = a.visit([&](const auto& csr) {
            return parallel_find(a.rows(), [&](Index i) { return !is_good_pivot(csr.at(i, i), true); });
        });
        if (row < a.rows()) {
            return DirectReport{
                .precision = settings.precision, .fault = Fault::not_positive_definite, .bad_pivot_row = row};
        }
    }
    if (preprocessed.facts.largest_magnitude == 0) {
        return DirectReport{.precision = settings.precision, .fault = Fault::singular, .rank = 0};
    }
    return std::nullopt;
}

std::pair<Status, std::string> explain(const DirectReport& report, Method method) {
    const std::string place =
        report.bad_pivot_row ? fmt::format(" in row {}", shown_index(*report.bad_pivot_row)) : "";
    const std::string_view within = report.precision == Precision::float32 ? " in single precision" : "";
    if (report.fault == Fault::not_positive_definite) {
        return {Status::breakdown,
                fmt::format("The matrix is not positive definite{}: Cholesky met a non-positive pivot{}.",
                            within, place)};
    }
    if (report.rank == 0) {
        return {Status::singular, "The matrix is all zeros."};
    }
    if (method == Method::ldl) {
        return {Status::breakdown,
                fmt::format("LDL' met a zero pivot{}, and does not search for another. LU does.", place)};
    }
    if (method == Method::dense_qr) {
        return {
            Status::singular,
            fmt::format("The matrix lacks full rank{}, which dense QR needs. Sparse QR does not.", within)};
    }
    return {Status::singular, fmt::format("The matrix is singular{}: it has a zero pivot{}.", within, place)};
}

} // namespace

FactorSettings PreconditionerOptions::settle(Preconditioner kind, const Pattern& pattern) const {
    FactorSettings settings{kind, shift, block.value_or(0), degree};
    if (settings.has_blocks() && !block) {
        const Index natural = natural_block_size(pattern);
        settings.block = natural > 1 ? natural : kind == Preconditioner::block_jacobi ? 4 : 2;
    }
    return settings;
}

Parameters parameters(PreconditionerOptions& options, const SolverType& solver) {
    const auto factors = [&solver] {
        return solver.preconditioner > Preconditioner::none && !needs_petsc(solver.preconditioner) &&
               !FactorSettings{solver.preconditioner}.is_diagonal();
    };
    const auto has_blocks = [&solver] {
        return FactorSettings{solver.preconditioner}.has_blocks() || needs_petsc(solver.preconditioner);
    };
    return {only_if(factors, optional_number_parameter({"shift", "Diagonal shift",
                                                        "Incomplete kinds factor A + shift × diag(A). With "
                                                        "auto, IC(0) grows it from 0 until it works.",
                                                        true},
                                                       options.shift, 0, 1e6)),
            only_if(has_blocks,
                    optional_whole_parameter(
                        {"block", "Block size",
                         "The rows of a block, for the block kinds. Auto takes the matrix's own.", true},
                        options.block, 2, 32))};
}

FactorReport renumbered(FactorReport report, const PreprocessedSystem& preprocessed) {
    if (report.bad_pivot_row) {
        report.bad_pivot_row = old_index(preprocessed.order->rows, *report.bad_pivot_row);
    }
    return report;
}

Device device_for(Engine& engine, Device wanted, Method method, RunRecord& run) {
    const std::string why = is_direct(method) ? engine.backend(wanted).why_not_direct(method) : "";
    if (why.empty()) {
        return wanted;
    }
    run.add_note(fmt::format("{} So {} ran on the CPU.", why, row_for(methods(), method).title));
    return Device::cpu;
}

Factored factor_directly(Backend& backend, const PreprocessedSystem& preprocessed, DirectSettings settings,
                         RunRecord& run, const Monitor& monitor) {
    settings.symmetric = preprocessed.facts.symmetric;
    settings.hermitian = preprocessed.facts.hermitian;
    settings.weak_diagonal = !preprocessed.facts.diagonally_dominant;
    settings.scales = is_dense(settings.method) ? preprocessed.scales : Scales{};
    Factored factored;
    if (const std::optional<DirectReport> evident = evident_fault(preprocessed, settings)) {
        factored.report = *evident;
    } else {
        factored.decomposition =
            backend.decompose(is_dense(settings.method) ? preprocessed.unscaled : preprocessed.matrix,
                              settings, run.timings, monitor);
        factored.report = factored.decomposition->report();
    }
    DirectReport& report = factored.report;
    if (report.bad_pivot_row) {
        report.bad_pivot_row = old_index(preprocessed.order->rows, *report.bad_pivot_row);
    }
    if (report.fault != Fault::none) {
        factored.decomposition = nullptr;
        std::tie(factored.status, factored.why_failed) = explain(report, settings.method);
    }
    if (report.precision != settings.precision) {
        run.add_note(fmt::format("{} computes only in double precision.", report.library));
    }
    return factored;
}

PivotSummary summarise_pivots(const Vector& diagonal, bool cholesky, bool tells_inertia) {
    PivotSummary summary{.smallest = diagonal.size() > 0 ? std::numeric_limits<double>::infinity() : 0};
    Inertia inertia;
    diagonal.visit([&](const auto& values) {
        for (const auto value : values) {
            const double magnitude = cholesky ? squared_magnitude(value) : std::abs(value);
            summary.smallest = std::min(summary.smallest, magnitude);
            summary.largest = std::max(summary.largest, magnitude);
            ++(real_part(value) > 0 ? inertia.positive : inertia.negative);
        }
    });
    if (tells_inertia) {
        summary.inertia = inertia;
    }
    return summary;
}

} // namespace sparsescope
