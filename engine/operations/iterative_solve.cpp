#include "engine/core/triplets.hpp"
#include "engine/operations/refinement.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

/// Restarts the method on the true residual while it believes that it has converged and the verdict differs.
class IterativeSolve {
public:
    IterativeSolve(const Trial& trial, Backend& backend, std::size_t column)
        : trial_(trial),
          request_(trial.request),
          backend_(backend),
          refinement_(trial, column),
          answer_(refinement_.answer) {}

    /// `verdict_of_all` is an outcome of an earlier column that holds for this one too.
    Answer run(Outcome verdict_of_all) {
        outcome_ = verdict_of_all;
        try {
            if (outcome_ == Outcome::running) {
                refinement_.publish(0);
                while (!refinement_.solved() && !refinement_.is_least_squares_solution() && improve()) {
                }
            }
        } catch (const Cancelled&) {
            outcome_ = Outcome::cancelled;
        }
        auto [status, why] = explain_failure();
        Answer answer = refinement_.conclude(status, std::move(why));
        if (answer.status == Status::least_squares && trial_.a.rows() <= trial_.a.cols()) {
            answer.remarks.emplace_back("A residual remains, so the rows are dependent, or too nearly so for "
                                        "LSMR to tell. A direct method may still find an exact x.");
        }
        return answer;
    }

    [[nodiscard]] Outcome verdict_of_all() const {
        return outcome_ == Outcome::cancelled || outcome_ == Outcome::given_up ? outcome_ : Outcome::running;
    }

private:
    /// Solves A d = r and adds d to x. True if another round is worth trying.
    bool improve() {
        const bool first_round = outcome_ == Outcome::running;
        const KrylovResult round =
            backend_.iterate(trial_.arranged.matrix, make_job(), trial_.run.timings, trial_.monitor);
        outcome_ = round.end.outcome;
        factor_ = renumbered(round.factor, trial_.arranged);
        answer_.shift = factor_.shift;
        answer_.bad_pivot_row = factor_.bad_pivot_row;
        if (outcome_ == Outcome::bad_pivot) {
            return false;
        }
        trial_.run.add_note(factor_.message());
        answer_.storage = round.storage;
        answer_.iterations += round.end.iterations;
        answer_.restarts += first_round ? 0 : 1;
        const bool gained = trial_.run.timings.measure(
            Phase::verify, [&] { return refinement_.correct(round.x, first_round); });
        answer_.history.back().true_residual = refinement_.verdict().relative_residual;
        refinement_.publish(answer_.history.size() - 1);

        // A later round aims lower, so that it does not miss by a hair again. A scaling changes the norm, and
        // may need far more.
        const bool in_other_norm = !trial_.arranged.scales.is_empty();
        aim_ = in_other_norm ? aim_ / 30 : 0.5;
        const bool restartable = outcome_ == Outcome::converged || outcome_ == Outcome::zero_divisor;
        // BiCGStab's residual may well be up when it breaks down, and a fresh start usually cures that.
        const bool hopeful = gained || (first_round && answer_.recipe.method == Method::lsmr) ||
                             (in_other_norm && answer_.restarts < 4) ||
                             (first_round && outcome_ == Outcome::zero_divisor && round.end.iterations > 0);
        return restartable && hopeful && answer_.iterations < request_.max_iterations;
    }

    KrylovJob make_job() {
        const Matrix& a = trial_.arranged.matrix;
        const Precision precision = request_.execution.precision;
        KrylovJob job{.preconditioner = request_.options.settle(answer_.recipe.preconditioner, a.pattern()),
                      .precision = precision,
                      .b = refinement_.next_rhs()};
        if (request_.storage) {
            job.storage = fit_storage(*request_.storage, a.pattern());
        }
        // Below this reduction, a method's own residual has parted from the true one.
        const double attainable = precision == Precision::float32 ? 2e-6 : 4e-15;
        const double start = norm(job.b);
        const double to_relative = refinement_.verdict().relative_residual / start;
        job.iteration = {.method = answer_.recipe.method,
                         .target = std::max(aim_ * request_.tolerance / to_relative, attainable * start),
                         .limit = request_.max_iterations - answer_.iterations,
                         .restart = request_.restart,
                         .inner_steps = request_.inner_steps,
                         .by_cublas = request_.kernels == VectorKernels::cublas,
                         .on_norms = [this, to_relative](std::span<const double> norms) {
                             return record(norms, to_relative);
                         }};
        if (request_.watches_truth) {
            job.iteration.on_iterate = std::bind_front(&IterativeSolve::look, this);
        }
        if (answer_.recipe.method == Method::lsmr) {
            const auto flip = [&] { return std::make_shared<CachedMatrix>(adjoint(a)); };
            job.adjoint = trial_.run.timings.measure(Phase::convert, [&] {
                return trial_.engine.derived().get<CachedMatrix>(a, "adjoint", flip)->matrix;
            });
            job.iteration.slope_target =
                std::max(aim_ * request_.tolerance / 2, attainable / 100) * size_for_slope(a);
        }
        return job;
    }

    /// What |A'r| / |r| is measured against. If A's norm did not satisfy the verdict, its least column will.
    [[nodiscard]] double size_for_slope(const Matrix& a) const {
        double size = norm(a.values());
        for (const double length : outcome_ == Outcome::running ? Buffer<double>() : column_norms(a)) {
            size = length > 0 ? std::min(size, length * std::sqrt(a.cols())) : size;
        }
        return size;
    }

    /// Does work within the back end's timed solve, and charges it to another phase.
    template <class Work>
    void aside(Phase phase, const Work& work) {
        const Stopwatch watch;
        work();
        const double seconds = watch.seconds();
        trial_.run.timings[phase] += seconds;
        trial_.run.timings[Phase::solve] -= seconds;
        refinement_.set_aside(seconds);
        seconds_aside_ += seconds;
    }

    /// Looks may take a moment, and beyond that a fifth of the time.
    void look(const std::function<Vector()>& fetch) {
        if (seconds_aside_ <= 0.05 + refinement_.seconds() / 5) {
            aside(Phase::verify, [&] {
                answer_.history.back().true_residual =
                    refinement_.residual_of(refinement_.corrected(fetch()));
            });
            refinement_.publish(answer_.history.size() - 1);
        }
    }

    /// False gives up.
    bool record(std::span<const double> norms, double to_relative) {
        std::vector<Step>& history = answer_.history;
        const std::size_t first = history.size();
        const double now = refinement_.seconds();
        // Only the end of a batch has a time. The first follows the set-up, and is short.
        const double then = first == 1 ? now : history.back().seconds;
        for (std::size_t k = 0; k < norms.size(); ++k) {
            history.push_back(
                {norms[k] * to_relative,
                 std::lerp(then, now, static_cast<double>(k + 1) / static_cast<double>(norms.size()))});
        }
        refinement_.publish(first);
        refinement_.report_progress();
        bool gives_up = false;
        for (; trial_.attempt.may_give_up && !gives_up && next_review_ <= history.size(); next_review_ *= 2) {
            aside(Phase::analysis, [&] {
                gives_up =
                    trial_.costs.should_give_up(std::span(history).first(next_review_), request_.tolerance);
            });
        }
        return !gives_up;
    }

    [[nodiscard]] std::pair<Status, std::string> explain_failure() const {
        if (outcome_ == Outcome::bad_pivot) {
            return {Status::breakdown, factor_.message()};
        }
        const bool at_limit = outcome_ == Outcome::converged && answer_.iterations >= request_.max_iterations;
        return explain_outcome(at_limit ? Outcome::iteration_limit : outcome_, answer_,
                               refinement_.verdict().relative_residual, request_.execution.precision);
    }

    const Trial& trial_;
    const SolveRequest& request_;
    Backend& backend_;
    Refinement refinement_;
    Answer& answer_;
    FactorReport factor_;
    Outcome outcome_ = Outcome::running;
    double aim_ = 1; ///< The share of the tolerance that a round aims at.
    double seconds_aside_ = 0;
    std::size_t next_review_ = 64;
};

} // namespace

std::vector<Answer> solve_iteratively(const Trial& trial, Backend& backend) {
    std::vector<Answer> answers;
    Outcome verdict_of_all = Outcome::running;
    for (std::size_t column = 0; column < trial.request.rhs.size(); ++column) {
        IterativeSolve one(trial, backend, column);
        answers.push_back(one.run(verdict_of_all));
        verdict_of_all = one.verdict_of_all();
    }
    return answers;
}

} // namespace sparsescope
