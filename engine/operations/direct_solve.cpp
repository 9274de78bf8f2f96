#include "engine/operations/refinement.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

class DirectSolve {
public:
    explicit DirectSolve(const Trial& trial) : trial_(trial), method_(trial.attempt.recipe.method) {
        for (std::size_t column = 0; column < trial.request.rhs.size(); ++column) {
            columns_.emplace_back(trial, column);
        }
    }

    std::vector<Answer> run(Backend& backend) {
        columns_.front().publish(0);
        std::vector<Refinement*> open;
        for (Refinement& column : columns_) {
            if (!column.solved() && !column.is_least_squares_solution()) {
                open.push_back(&column);
            }
        }
        try {
            if (!open.empty()) {
                factored_ = factor_directly(backend, trial_.arranged, settings(), trial_.run, trial_.monitor);
            }
            constexpr int most_solves = 30;
            for (int solves = 0; !open.empty() && factored_->decomposition && solves < most_solves;
                 ++solves) {
                trial_.monitor.report(solves == 0 ? "Solving" : "Refining");
                open = improve(open, solves);
            }
        } catch (const Cancelled&) {
            cancelled_ = true;
        }
        if (factored_ && factored_->decomposition) {
            pivots_ = summarise_pivots(factored_->report.pivots, is_cholesky(method_), false);
        }
        std::vector<Answer> answers;
        answers.reserve(columns_.size());
        for (Refinement& column : columns_) {
            answers.push_back(conclude(column));
        }
        return answers;
    }

private:
    [[nodiscard]] DirectSettings settings() const {
        const SolveRequest& request = trial_.request;
        DirectSettings settings{method_, request.execution.precision,
                                request.arrangement.ordering != Ordering::automatic};
        if (method_ == Method::triangular && request.storage && request.storage->format == Format::bsr) {
            settings.block = fit_storage(*request.storage, trial_.a.pattern()).block_rows;
        }
        return settings;
    }

    /// Solves for all corrections at once. Returns the columns that another round may help.
    std::vector<Refinement*> improve(const std::vector<Refinement*>& open, int round) {
        const Columns corrections = trial_.run.timings.measure(Phase::solve, [&] {
            Columns residuals;
            std::ranges::transform(open, std::back_inserter(residuals), &Refinement::next_rhs);
            return factored_->decomposition->solve(residuals, Operation::plain, trial_.monitor);
        });
        std::vector<Refinement*> still_open;
        for (std::size_t k = 0; k < open.size(); ++k) {
            trial_.monitor.check();
            Refinement& column = *open[k];
            const bool gained = trial_.run.timings.measure(
                Phase::verify, [&] { return column.correct(corrections[k], false); });
            const double residual = column.verdict().relative_residual;
            column.answer.iterations = round;
            column.answer.history.push_back({residual, column.seconds(), residual});
            if (gained && wants_more(column)) {
                still_open.push_back(&column);
            }
        }
        columns_.front().publish(0);
        return still_open;
    }

    /// A factor in double precision is held to what a stable one reaches, whatever the tolerance.
    [[nodiscard]] bool wants_more(const Refinement& column) const {
        constexpr double stable = 1e-14;
        if (column.solved()) {
            return factored_->report.precision == Precision::float64 &&
                   column.verdict().backward_error > stable;
        }
        return !column.is_least_squares_solution() || column.verdict().backward_error < 1e-6 ||
               factored_->report.rank == trial_.a.rows();
    }

    [[nodiscard]] bool has_negligible_pivot() const {
        return !is_least_squares(method_) && method_ != Method::triangular &&
               pivots_.smallest < 1e-15 * pivots_.largest;
    }

    [[nodiscard]] std::pair<Status, std::string> explain_failure(const Refinement& column) const {
        if (cancelled_ || !factored_) {
            return {Status::cancelled, ""};
        }
        if (!factored_->decomposition) {
            return {factored_->status, factored_->why_failed};
        }
        const DirectReport& report = factored_->report;
        const double residual = column.verdict().relative_residual;
        const bool far_off = residual > 1e-6 && report.precision == Precision::float64;
        if (report.perturbed > 0 && residual > 1e-14) {
            return {
                Status::inaccurate,
                fmt::format(
                    "{} perturbed, and refinement left the residual at {:.1e}. The matrix may be singular.",
                    format_count(report.perturbed, "pivot was", "pivots were"), residual)};
        }
        if (far_off && has_negligible_pivot() && method_ != Method::ldl) {
            return {Status::singular,
                    fmt::format(
                        "The matrix is singular to working precision: its pivots run from {:.1e} to {:.1e}.",
                        pivots_.smallest, pivots_.largest)};
        }

        return {Status::inaccurate, describe_rounding(column.answer, residual, report.precision)};
    }

    [[nodiscard]] std::string remark_on_uniqueness() const {
        const std::optional<Index> rank = factored_->report.rank;
        if (rank && *rank < trial_.a.cols()) {
            return fmt::format("The rank is {}, below the {}, so many x do as well.{}", format_count(*rank),
                               format_count(trial_.a.cols(), "unknown", "unknowns"),
                               trial_.arranged.scales.cols || !trial_.request.guess.empty()
                                   ? ""
                                   : " This one has the least norm.");
        }
        if (factored_->report.perturbed > 0) {
            return fmt::format("{} perturbed. If the matrix is singular, x is one solution of many.",
                               format_count(factored_->report.perturbed, "pivot was", "pivots were"));
        }
        return has_negligible_pivot()
                   ? fmt::format(
                         "The pivots run from {:.1e} to {:.1e}, so the matrix is nearly singular or badly "
                         "scaled. Other x may fit as well.",
                         pivots_.smallest, pivots_.largest)
                   : "";
    }

    Answer conclude(Refinement& column) const {
        auto [status, why] = explain_failure(column);
        if (factored_) {
            column.answer.direct = factored_->report;
            column.answer.direct->pivots = {};
            column.answer.bad_pivot_row = factored_->report.bad_pivot_row;
        }
        Answer answer = column.conclude(status, std::move(why));
        if (is_good(answer.status) && factored_ && factored_->decomposition) {
            answer.remarks.push_back(remark_on_uniqueness());
        }
        return answer;
    }

    const Trial& trial_;
    Method method_;
    std::vector<Refinement> columns_;
    std::optional<Factored> factored_;
    PivotSummary pivots_;
    bool cancelled_ = false;
};

} // namespace

std::vector<Answer> solve_directly(const Trial& trial, Backend& backend) {
    return DirectSolve(trial).run(backend);
}

} // namespace sparsescope
