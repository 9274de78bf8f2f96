#include "engine/operations/refinement.hpp"

namespace sparsescope {
namespace {

/// What to divide by. A power of two scales without rounding, and 1 spares a copy.
double unit_for(double size) {

    const int exponent = std::clamp(std::ilogb(size), -1000, 1000);
    return exponent >= -4 && exponent <= 14 ? 1 : std::ldexp(1.0, exponent);
}

} // namespace

Refinement::Refinement(const Trial& trial, std::size_t column)
    : answer{.recipe = trial.attempt.recipe},
      trial_(trial),
      b_(trial.request.rhs[column]),
      verdict_(judge_zero(b_)),
      b_norm_(verdict_.residual_norm) {
    if (!trial.request.guess.empty() && b_norm_ > 0) { // With b = 0, no guess beats x = 0.
        answer.solution = trial.request.guess[column];
        verdict_ = judge(trial.a, answer.solution, b_);
        if (!std::isfinite(verdict_.relative_residual)) {
            refuse("The starting guess is too large: its residual overflows double precision.");
        }
    }
    if (is_least_squares(answer.recipe.method) && trial.arranged.facts.largest_magnitude == 0) {
        answer.least_squares_error = 0; // No x does better than another.
    }
    answer.history = {{verdict_.relative_residual, 0, verdict_.relative_residual}};
}

Vector Refinement::next_rhs() {
    unit_ = unit_for(verdict_.residual_norm);
    if (trial_.arranged.scales.rows) {
        unit_ = unit_for(unit_ * norm(trial_.arranged.to_residual(verdict_.residual, 1 / unit_)));
    }
    return trial_.arranged.to_residual(verdict_.residual, 1 / unit_);
}

Vector Refinement::next_plain_rhs() {
    unit_ = 1;
    return trial_.arranged.to_residual(verdict_.residual, 1);
}

Vector Refinement::corrected(const Vector& correction) const {
    return trial_.arranged.add_solution(answer.solution, unit_, correction);
}

double Refinement::residual_of(const Vector& x) const {
    return judge(trial_.a, x, b_).relative_residual;
}

bool Refinement::correct(const Vector& correction, bool even_if_worse) {
    const double tolerance = trial_.request.tolerance;
    Vector x = corrected(correction);
    Verdict verdict = judge(trial_.a, x, b_);
    std::optional<double> slope;
    if (is_least_squares(answer.recipe.method) && verdict.relative_residual > tolerance) {
        slope = least_squares_error(trial_.a, verdict);
    }
    // Near a least-squares solution the residual no longer falls, but A'r does.
    const bool needs_less_slope = slope && !solved() && !is_least_squares_solution();
    const double slope_gain = needs_less_slope ? answer.least_squares_error.value_or(1) / *slope : 0;
    const double residual_gain = verdict_.residual_norm / verdict.residual_norm;
    const bool spoils = is_least_squares_solution() && slope > tolerance && residual_gain < 2;
    const double gain = residual_gain > 0.999 ? std::max(residual_gain, slope_gain) : residual_gain;
    if (std::isfinite(verdict.residual_norm) && (even_if_worse || (gain > 1 && !spoils))) {
        answer.solution = std::move(x);
        answer.least_squares_error = slope;
        verdict_ = std::move(verdict);
    }
    return gain > 2;
}

void Refinement::publish(std::size_t first) const {
    if (trial_.monitor.on_steps) {
        trial_.monitor.on_steps(static_cast<int>(first), std::span(answer.history).subspan(first));
    }
}

void Refinement::report_progress() {
    progress_ = sparsescope::report_progress(answer, trial_.request, trial_.monitor, progress_);
}

Answer Refinement::conclude(Status otherwise, std::string why_not_solved) {
    if (answer.solution.size() == 0) {
        answer.solution = Vector(Buffer<double>(trial_.a.cols(), 0.0));
    }
    answer.relative_residual = verdict_.relative_residual;
    answer.backward_error = verdict_.backward_error;
    // With independent rows every b can be met, and a residual is rounding's doing.
    const bool consistent = answer.direct && answer.direct->rank == trial_.a.rows();
    answer.status = solved()                                     ? Status::solved
                    : is_least_squares_solution() && !consistent ? Status::least_squares
                                                                 : otherwise;
    if (!is_good(answer.status)) {
        answer.why_not_solved = std::move(why_not_solved);
    }
    return std::move(answer);
}

double report_progress(const Answer& answer, const SolveRequest& request, const Monitor& monitor,
                       double so_far) {
    const double by_residual = std::log(answer.history.back().residual) / std::log(request.tolerance);
    const double by_count = static_cast<double>(answer.history.size()) / request.max_iterations;
    const double share = std::min(1.0, std::max({so_far, by_residual, by_count}));
    if (monitor.on_progress) {
        monitor.on_progress(request.petsc_options.empty() ? "Solving by " + answer.recipe.title() : "Solving",
                            share);
    }
    return share;
}

std::pair<Status, std::string> explain_outcome(Outcome outcome, const Answer& answer, double residual,
                                               Precision precision) {
    const std::string after = "after " + format_count(answer.iterations, "iteration", "iterations");
    const auto breakdown = [&](std::string_view cause) {
        const bool replaced = answer.petsc && answer.petsc->replaces_recipe;
        return std::pair(
            Status::breakdown,
            fmt::format("{} broke down {}: {}.",
                        replaced ? answer.petsc->ksp : row_for(methods(), answer.recipe.method).title, after,
                        cause));
    };
    switch (outcome) {
    case Outcome::cancelled:
        return {Status::cancelled, ""};
    case Outcome::given_up:
        return {
            Status::not_converged,
            fmt::format("The residual was {:.1e} {}. At that rate, factoring is quicker.", residual, after)};
    case Outcome::indefinite:
        return breakdown("the matrix is not positive definite");
    case Outcome::indefinite_preconditioner:
        return breakdown("the preconditioner is not positive definite");
    case Outcome::zero_divisor:
        return breakdown("it met a division by zero");
    case Outcome::not_finite:
        return breakdown("its numbers overflowed");
    case Outcome::iteration_limit:
        return {Status::not_converged,
                fmt::format("The residual was still {:.1e} {}, the limit.", residual, after)};
    default:
        return {Status::inaccurate, describe_rounding(answer, residual, precision)};
    }
}

std::string describe_rounding(const Answer& answer, double residual, Precision precision) {
    if (!answer.least_squares_error && residual > 1e-3) {
        return fmt::format("The true residual {} {:.1e}. The matrix may be singular{}; "
                           "QR or LSMR finds the best x.",
                           residual > 2 ? "grew to" : "would go no lower than", residual,
                           precision == Precision::float32 ? ", or need double precision" : "");
    }
    if (answer.least_squares_error > 1e-3 && residual > 1e-3) {
        return fmt::format("It left a residual of {:.1e}, which is not the least.", residual);
    }
    const bool by_slope = answer.least_squares_error && *answer.least_squares_error < residual;
    return fmt::format("Rounding holds {} at {:.1e}. Use {}a looser tolerance.",
                       by_slope ? "|A'r| / (|A| |r|)" : "the true residual",
                       by_slope ? *answer.least_squares_error : residual,
                       precision == Precision::float32 ? "double precision, or " : "");
}

} // namespace sparsescope
