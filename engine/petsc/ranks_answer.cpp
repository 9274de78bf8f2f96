#include "engine/petsc/launch.hpp"

#include "engine/solve/refinement.hpp"

namespace sparsescope {
namespace {

StopReason stop_reason_for(std::string_view reason) {
    static constexpr auto outcomes = std::to_array<std::pair<std::string_view, StopReason>>(
        {{"DIVERGED_INDEFINITE_MAT", StopReason::indefinite},
         {"DIVERGED_INDEFINITE_PC", StopReason::indefinite_preconditioner},
         {"DIVERGED_NANORINF", StopReason::not_finite},
         {"DIVERGED_ITS", StopReason::iteration_limit},
         {"CONVERGED", StopReason::converged}});
    const auto* found =
        std::ranges::find_if(outcomes, [&](const auto& row) { return reason.starts_with(row.first); });
    return found != outcomes.end() ? found->second : StopReason::running;
}

bool is_complete_factor(std::string_view pc) {
    return pc == "lu" || pc == "cholesky";
}

std::pair<Status, std::string> explain_preconditioner(const Answer& answer, const std::string& failure) {
    const bool complete = is_complete_factor(answer.petsc->pc);
    if (failure == "FACTOR_OUTMEMORY") {
        return {Status::breakdown, "The factors outgrew their workspace, or the ranks' memory."};
    }
    if (complete && failure.ends_with("ZEROPIVOT")) {
        return {Status::singular,
                "The matrix is singular: the factorization met a zero pivot. LSMR may still find an x."};
    }
    return {Status::breakdown,
            fmt::format("The {} could not be built: {} ({}).", complete ? "factors" : "preconditioner",
                        failure.ends_with("ZEROPIVOT") ? "it met a zero pivot"
                        : failure == "SUBPC_ERROR"
                            ? "it failed on a rank's own block, as it does at a zero pivot"
                            : "PETSc gave up",
                        failure)};
}

} // namespace

void note_launch(const RanksReport& report, const SolveRequest& request, const Snippet& options,
                 RunRecord& run) {
    run.device = report.device;
    for (const std::string& caveat : options.caveats) {
        run.add_note(caveat);
    }
    if (request.execution.precision == Precision::float32) {
        run.add_note("PETSc's precision is chosen when it is built, so the ranks computed in double.");
    }
    if (request.storage) {
        run.add_note("The storage was left out: PETSc has its own formats, which -mat_type chooses.");
    }
    for (const std::string& name : report.unused_options) {
        if (petsc_option(request.petsc_options, lower_case(name))) {
            run.add_note(fmt::format("PETSc had no use for the option {}. Is it spelt right?", name));
        }
    }
    for (const std::string& note : report.notes) {
        run.add_note(note);
    }
}

void add_launch(Answer& answer, const RanksReport& report, const ColumnEnd* end, const SolveRequest& request,
                const Snippet& options) {
    const std::string& theirs = request.petsc_options;
    // A choice may also come from a file that their options name.
    const bool replaced = !report.ksp.empty() && (chooses_solver(theirs) || changes_preconditioner(theirs) ||
                                                  petsc_option(options.code, "-ksp_type") != report.ksp ||
                                                  petsc_option(options.code, "-pc_type") != report.pc);
    const Method method = answer.solver.method;
    const bool again = answer.petsc.has_value();
    answer.petsc = {report.ksp,
                    report.pc,
                    end != nullptr ? end->reason : "",
                    end != nullptr ? end->pc_failure : "",
                    options.code,
                    replaced                                   ? "PETSc"
                    : method->least_squares                    ? "PETSc's LSQR"
                    : is_direct(method) && !method->petsc_only ? "MUMPS"
                                                               : "PETSc",
                    replaced};
    if (end == nullptr) {
        answer.iterations =
            answer.iterates() ? static_cast<int>(answer.history.size()) - 1 : answer.iterations;
    } else if (answer.iterates()) {
        answer.iterations += end->iterations;
        answer.restarts += end->restarts + (again ? 1 : 0);
    } else {
        answer.iterations += end->restarts + (again ? 1 : 0);
    }
}

std::pair<Status, std::string> explain_ranks(const Answer& answer, double residual,
                                             const RanksReport& report) {
    if (report.cancelled || !answer.petsc) {
        return {Status::cancelled, ""};
    }
    if (!report.failure.empty()) {
        return {Status::breakdown, fmt::format("{} did not finish. {}", answer.title(), report.failure)};
    }
    const std::string& reason = answer.petsc->reason;
    const std::string after = format_count(answer.iterations, "iteration", "iterations");
    if (reason == "DIVERGED_PC_FAILED") {
        return explain_preconditioner(answer, answer.petsc->pc_failure);
    }
    if (reason == "DIVERGED_DTOL") {
        return {Status::not_converged,
                fmt::format("The residual grew to {:.1e} in {}, and PETSc gave up.", residual, after)};
    }
    // The user's options may stop it by other rules, and then rounding is not to blame.
    if (reason == "CONVERGED_ATOL" || (reason == "CONVERGED_ITS" && !is_complete_factor(answer.petsc->pc))) {
        return {Status::not_converged,
                fmt::format("PETSc stopped with {}, at a true residual of {:.1e}.", reason, residual)};
    }
    if (stop_reason_for(reason) == StopReason::running) {
        return {Status::breakdown,
                fmt::format("{} broke down after {}: PETSc reports {}.", answer.title(), after, reason)};
    }
    return explain_stop(stop_reason_for(reason), answer, residual, Precision::float64);
}

} // namespace sparsescope
