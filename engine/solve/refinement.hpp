#pragma once

#include "engine/solve/solver.hpp"
#include <utility>

// Every method solves for a correction to x from the true residual, in the preprocessed system. The verdict
// is always on the user's own system, which also takes single precision to a double's accuracy.
namespace sparsescope {

/// One attempt at a solve.
struct SolveContext {
    Engine& engine;
    const Matrix& a;
    const SolveRequest& request; ///< It has its right-hand sides, and a guess for each or for none.
    const Attempt& attempt;
    const PreprocessedSystem& preprocessed;
    const Facts& facts; ///< Of `a`.
    const Judge& judge;
    CostModel& costs;
    RunRecord& run;
    const Monitor& monitor;
};

/// What a method is to solve next, in the preprocessed system.
struct Correction {
    Vector rhs;
    SharedBuffer<double> weights{}; ///< The rows' weights in the norm of a residual. Null if all are alike.
    double size = 0;                ///< The norm of `rhs`, with or without them.
    double reduction = 1;           ///< The share of that norm that may remain.
};

/// The best x so far for one right-hand side.
class Refinement {
public:
    Refinement(const SolveContext& context, std::size_t column);

    [[nodiscard]] const Verdict& verdict() const { return verdict_; }
    [[nodiscard]] bool is_within_tolerance() const {
        return verdict_.scaled_residual <= tolerance_ && !disproved_;
    }
    /// No x in double precision would do better, and whether this one is any good depends on its error.
    [[nodiscard]] bool is_held_by_rounding() const {
        return verdict_.is_final && verdict_.scaled_residual > tolerance_;
    }
    [[nodiscard]] bool is_least_squares_solution() const {
        return answer.least_squares_error && *answer.least_squares_error <= tolerance_;
    }
    /// The relative residual is to meet the tolerance too, although the verdict does not ask for that.
    [[nodiscard]] bool is_finished() const {
        return is_held_by_rounding() || is_least_squares_solution() ||
               (is_within_tolerance() && verdict_.relative_residual <= tolerance_);
    }
    /// The residual that the history shows: the relative one, or the row-scaled one if the rows differ.
    [[nodiscard]] double shown(const Verdict& verdict) const;
    [[nodiscard]] double shown() const { return shown(verdict_); }

    /// Sets the unknowns of these rows from their diagonal entries, as eliminating them would.
    void settle_penalties(std::span<const Index> rows);

    /// The residual, for a factor. Its norm is not far from 1, so that no square overflows.
    Vector next_rhs() { return in_units(verdict_.residual); }
    /// The same for a method that must be told when to stop.
    Correction next_correction();
    /// For a method that estimates the error by solving once more.
    Correction next_probe();
    /// Whether the probe's true residual has fallen, whatever the method believes.
    [[nodiscard]] bool is_met(const Correction& probe, const Vector& solution) const;
    /// What `Judge::rounding_probes` gives, in the same units as `next_rhs`, and then the residual.
    Columns next_probes();
    /// Brings a right-hand side to its own size, for a solver whose user may have set an absolute tolerance.
    Vector at_own_size(const Vector& rhs);

    /// x plus a correction for the last right-hand side.
    [[nodiscard]] Vector corrected(const Vector& correction) const;
    /// Keeps the corrected x if it is better, or if `even_if_worse`. True if another round is worth trying.
    bool correct(const Vector& correction, bool even_if_worse);
    [[nodiscard]] Verdict verdict_on(const Vector& x) const { return context_.judge.verdict(x, b_); }

    /// The size of the solution for a probe, relative to x.
    [[nodiscard]] double response_to(const Vector& solution) const;
    /// For a least-squares method: A'r as it would change if A were rounded, in the preprocessed system.
    [[nodiscard]] Vector gradient_probe() const;

    /// The time of the attempt so far, without what is `set_aside`.
    [[nodiscard]] double seconds() const { return watch_.seconds() - aside_; }
    void set_aside(double spent) { aside_ += spent; }
    /// Sends the history from `first` on to the monitor.
    void publish(std::size_t first) const;
    void report_progress();

    /// The status is what the verdict and `error` say, if they decide it, and otherwise as given.
    Answer conclude(Status otherwise, std::string why_not_solved);

    Answer answer;
    std::optional<double> error; ///< An estimate of the largest error in x, over the largest unknown.

private:
    Vector in_units(const Vector& residual);
    Correction weighted(const Vector& residual, const Buffer<double>& weights);
    void accept(Vector x, Verdict verdict);
    [[nodiscard]] double gain_of(const Verdict& verdict, std::optional<double> slope) const;
    [[nodiscard]] bool has_alike_rows() const;

    const SolveContext& context_;
    double tolerance_;
    Vector b_;
    Verdict verdict_;
    bool disproved_ = false; ///< The residual is small, but LSMR's shows that x is still far off.
    int patience_ = 3;       ///< Rounds that may go by without a gain while only small unknowns are wrong.
    double unit_ = 1;
    Stopwatch watch_;
    double aside_ = 0;
    double progress_ = 0;
};

/// Shows how far the history has come, or `so_far` if that is more, and gives that share. It never throws
/// Cancelled: a stop must keep what has been reached.
double report_progress(const Answer& answer, const SolveRequest& request, const Monitor& monitor,
                       double so_far = 0);

/// The status and its reason, for an iteration that ended so and whose answer the verdict does not accept.
std::pair<Status, std::string> explain_stop(StopReason outcome, const Answer& answer, double residual,
                                            Precision precision);

/// For an answer whose residual would fall no further.
std::string describe_rounding(const Answer& answer, double residual, Precision precision);

// Each gives an answer for every right-hand side, even after a cancel.
std::vector<Answer> solve_directly(const SolveContext& context, Backend& backend);
std::vector<Answer> solve_iteratively(const SolveContext& context, Backend& backend);

} // namespace sparsescope
