#include "engine/operations/refinement.hpp"

#include "engine/core/parallel.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

/// base + factor × step, where an empty base is zero.
Vector add_scaled(const Vector& base, double factor, const Vector& step) {
    return step.visit([&]<class T>(const Buffer<T>& steps) {
        const SharedBuffer<T> start = base.size() > 0 ? base.as<T>() : nullptr;
        Buffer<T> sum(steps.size());
        parallel_for(step.size(), [&](Index i) { sum[i] = (start ? (*start)[i] : T{}) + factor * steps[i]; });
        return Vector(std::move(sum));
    });
}

class Refinement {
public:
    Refinement(const System& system, const Recipe& recipe, const SolveRequest& request, Backend& backend,
               Timings& timings, const Monitor& monitor)
        : system_(system),
          request_(request),
          backend_(backend),
          timings_(timings),
          monitor_(monitor),
          verdict_(judge_zero(system.b)),
          b_norm_(verdict_.residual_norm) {
        answer_.recipe = recipe;
        if (request.guess && b_norm_ > 0) { // With b = 0, no guess beats x = 0.
            answer_.solution = *request.guess;
            verdict_ = judge(system.a, answer_.solution, system.b);
            if (!std::isfinite(verdict_.relative_residual)) {
                refuse("The starting guess is too large: its residual overflows double precision.");
            }
        }
        answer_.history = {verdict_.relative_residual};
        publish_from(0);
    }

    Answer run() && {
        try {
            while (!solved() && improve()) {
            }
        } catch (const Cancelled&) {
            outcome_ = Outcome::cancelled;
        }
        if (answer_.solution.size() == 0) {
            answer_.solution = Vector(Buffer<double>(system_.a.cols(), 0.0));
        }
        answer_.relative_residual = verdict_.relative_residual;
        answer_.backward_error = verdict_.backward_error;
        answer_.status = Status::solved;
        if (!solved()) {
            std::tie(answer_.status, answer_.why_not_solved) = explain_failure();
        }
        return std::move(answer_);
    }

private:
    [[nodiscard]] bool solved() const { return verdict_.relative_residual <= request_.tolerance; }

    /// Solves A d = r and adds d to x. True if another round is worth trying.
    bool improve() {
        const bool first_round = outcome_ == Outcome::running;
        // A power of two brings the residual near 1 without rounding, so that no square overflows.
        const double unit = std::ldexp(1.0, std::clamp(std::ilogb(verdict_.residual_norm), -1000, 1000));
        const KrylovResult round =
            backend_.iterate(system_.a, make_job(unit, first_round), timings_, monitor_);
        outcome_ = round.end.outcome;
        answer_.factor = round.factor;
        if (outcome_ == Outcome::bad_pivot) {
            return false;
        }
        answer_.storage = round.storage;
        answer_.iterations += round.end.iterations;
        answer_.restarts += first_round ? 0 : 1;

        const double before = verdict_.residual_norm;
        timings_.measure(Phase::verify, [&] {
            Vector x = add_scaled(answer_.solution, unit, round.x);
            Verdict verdict = judge(system_.a, x, system_.b);
            if (verdict.residual_norm < (first_round ? std::numeric_limits<double>::infinity() : before)) {
                answer_.solution = std::move(x);
                verdict_ = std::move(verdict);
            }
        });
        const bool restartable = outcome_ == Outcome::converged || outcome_ == Outcome::zero_divisor;
        // BiCGStab's residual may well be up when it breaks down, and a fresh start usually cures that.
        const bool hopeful = verdict_.residual_norm < before / 2 ||
                             (first_round && outcome_ == Outcome::zero_divisor && round.end.iterations > 0);
        return restartable && hopeful && answer_.iterations < request_.max_iterations;
    }

    KrylovJob make_job(double unit, bool first_round) {
        const Precision precision = request_.execution.precision;
        // Below this reduction, a method's own residual has parted from the true one.
        const double attainable = precision == Precision::float32 ? 2e-6 : 4e-15;
        // A later round aims lower, so that it does not miss the tolerance by a hair again.
        const double wanted = request_.tolerance * (b_norm_ / unit) * (first_round ? 1 : 0.5);
        KrylovJob job{.preconditioner = {answer_.recipe.preconditioner, request_.shift},
                      .precision = precision,
                      .b = add_scaled({}, 1 / unit, verdict_.residual)};
        if (request_.storage) {
            job.storage = fit_storage(*request_.storage, system_.a.pattern());
        }
        job.iteration = {
            .method = answer_.recipe.method,
            .target = std::max(wanted, attainable * (verdict_.residual_norm / unit)),
            .limit = request_.max_iterations - answer_.iterations,
            .restart = request_.restart,
            .on_norms = [this, unit](std::span<const double> norms) { record(norms, unit / b_norm_); }};
        return job;
    }

    void record(std::span<const double> norms, double to_relative) {
        const auto first = static_cast<int>(answer_.history.size());
        for (const double residual_norm : norms) {
            answer_.history.push_back(residual_norm * to_relative);
        }
        publish_from(first);
        if (monitor_.on_progress) { // Not `report`: a stop here must keep what has been reached.
            const double by_residual = std::log(answer_.history.back()) / std::log(request_.tolerance);
            const double by_count = static_cast<double>(answer_.history.size()) / request_.max_iterations;
            progress_ = std::min(1.0, std::max({progress_, by_residual, by_count}));
            monitor_.on_progress("Solving by " + answer_.recipe.title(), progress_);
        }
    }

    void publish_from(int first) const {
        if (monitor_.on_residuals) {
            monitor_.on_residuals(first, std::span(answer_.history).subspan(first));
        }
    }

    [[nodiscard]] std::pair<Status, std::string> explain_failure() const {
        const std::string after = "after " + format_count(answer_.iterations, "iteration", "iterations");
        const double residual = verdict_.relative_residual;
        switch (outcome_) {
        case Outcome::cancelled:
            return {Status::cancelled, ""};
        case Outcome::bad_pivot:
            return {Status::breakdown, answer_.factor.message};
        case Outcome::indefinite:
            return {Status::breakdown,
                    fmt::format("CG broke down {}: the matrix is not positive definite.", after)};
        case Outcome::zero_divisor:
            return {Status::breakdown,
                    fmt::format("The method broke down {}: it met a division by zero.", after)};
        case Outcome::not_finite:
            return {Status::breakdown,
                    fmt::format("The method broke down {}: its numbers overflowed.", after)};
        default:
            break;
        }
        if (answer_.iterations >= request_.max_iterations) {
            return {Status::not_converged,
                    fmt::format("The residual was still {:.1e} {}, the limit.", residual, after)};
        }
        const bool single = request_.execution.precision == Precision::float32;
        return {Status::inaccurate,
                fmt::format("Rounding holds the true residual at {:.1e}. Use {}a looser tolerance.", residual,
                            single ? "double precision, or " : "")};
    }

    const System& system_;
    const SolveRequest& request_;
    Backend& backend_;
    Timings& timings_;
    const Monitor& monitor_;
    Verdict verdict_;
    double b_norm_;
    Answer answer_;
    Outcome outcome_ = Outcome::running;
    double progress_ = 0;
};

} // namespace

Answer solve_with_refinement(const System& system, const Recipe& recipe, const SolveRequest& request,
                             Backend& backend, Timings& timings, const Monitor& monitor) {
    return Refinement(system, recipe, request, backend, timings, monitor).run();
}

} // namespace sparsescope
