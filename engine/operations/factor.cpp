#include "engine/operations/factor.hpp"

namespace sparsescope {
namespace {

std::span<const Choice<Preconditioner>> factor_kinds() {
    static const std::array kinds{
        Choice<Preconditioner>{Preconditioner::automatic, "auto", "Automatic",
                               "IC(0) if the matrix is symmetric with a positive diagonal, else ILU(0).",
                               Needs::square},
        row_for(preconditioners(), Preconditioner::ic0),
        row_for(preconditioners(), Preconditioner::ilu0),
    };
    return kinds;
}

Preconditioner choose_kind(Preconditioner wanted, const Facts& facts) {
    if (wanted == Preconditioner::automatic) {
        wanted = facts.hermitian && facts.positive_diagonal ? Preconditioner::ic0 : Preconditioner::ilu0;
    }
    const Choice<Preconditioner>& kind = row_for(factor_kinds(), wanted);
    if (const std::string why = why_unsuitable(kind.title, kind.needs, facts); !why.empty()) {
        refuse("{}{}", why, facts.square() ? " Use ILU(0)." : "");
    }
    return wanted;
}

void keep_factors(FactorResult& result, const Matrix& matrix, const Vector& values, const Monitor& monitor) {
    monitor.report("Checking the factor");
    const Factors factors = split_factors(Matrix(matrix.shared_pattern(), values), result.kind);
    result.error = factor_error(matrix, factors);
    result.status = std::isfinite(result.error->relative) ? Status::factored : Status::inaccurate;
    if (result.error->relative >= 1) {
        result.run.notes.emplace_back(
            "The factors' product is farther from A than zero is. They may precondition poorly.");
    }
    result.factors.push_back({"L", factors.lower});
    result.factor_nnz = factors.lower.nnz();
    if (factors.upper) {
        result.factors.push_back({"U", *factors.upper});
        result.factor_nnz += factors.upper->nnz() - matrix.rows();
    }
}

} // namespace

Parameter shift_parameter(std::optional<double>& shift) {
    return optional_number_parameter(
        {"shift", "Diagonal shift",
         "IC(0) and ILU(0) factor A + shift × diag(A). With auto, IC(0) grows it from 0 until it works.",
         true},
        shift, 0, 1e6);
}

Parameters parameters(FactorRequest& request) {
    return {choice_parameter({"kind", "Factorization", "Which factors to compute."}, request.settings.kind,
                             factor_kinds()),
            shift_parameter(request.settings.shift)};
}

FactorResult factor(Engine& engine, const Matrix& matrix, const FactorRequest& request,
                    const Monitor& monitor) {
    const Facts facts = engine.facts(matrix, monitor);
    require_finite(matrix, facts);
    FactorResult result{.kind = choose_kind(request.settings.kind, facts)};
    result.run.scalar = {request.execution.precision, matrix.is_complex()};
    const FactorJob job{{result.kind, request.settings.shift}, request.execution.precision};
    FactorOutput output;
    engine.run_on(request.execution.device, result.run, [&](Backend& backend) {
        output = backend.factor(matrix, job, result.run.timings, monitor);
    });
    result.report = output.report;
    std::ranges::copy(precision_notes(facts, job.precision), std::back_inserter(result.run.notes));
    if (!output.report.message.empty()) {
        result.run.notes.push_back(output.report.message);
    }
    if (output.report.succeeded) {
        result.run.timings.measure(Phase::verify,
                                   [&] { keep_factors(result, matrix, output.values, monitor); });
    }
    return result;
}

} // namespace sparsescope
