#pragma once

#include "engine/operations/solve.hpp"

// Every method solves for a correction to x from the true residual, in the arranged system. The verdict is
// always on the user's own system, which also takes single precision to a double's accuracy.
namespace sparsescope {

/// One attempt at a solve.
struct Trial {
    Engine& engine;
    const Matrix& a;
    const SolveRequest& request; ///< It has its right-hand sides, and a guess for each or for none.
    const Attempt& attempt;
    const Arranged& arranged;
    CostModel& costs;
    RunRecord& run;
    const Monitor& monitor;
};

/// The best x so far for one right-hand side.
class Refinement {
public:
    Refinement(const Trial& trial, std::size_t column);

    [[nodiscard]] const Verdict& verdict() const { return verdict_; }
    [[nodiscard]] bool solved() const { return verdict_.relative_residual <= trial_.request.tolerance; }
    [[nodiscard]] bool is_least_squares_solution() const {
        return answer.least_squares_error && *answer.least_squares_error <= trial_.request.tolerance;
    }

    /// The right-hand side for the next correction. Its norm is not far from 1, so that no square overflows.
    Vector next_rhs();
    /// The same at its own size, for a solver whose user may have set an absolute tolerance.
    Vector next_plain_rhs();
    /// x plus a correction for that right-hand side.
    [[nodiscard]] Vector corrected(const Vector& correction) const;
    /// Keeps the corrected x if it is better, or if `even_if_worse`. True if it is at least twice as good.
    bool correct(const Vector& correction, bool even_if_worse);
    [[nodiscard]] double residual_of(const Vector& x) const;

    /// The time of the attempt so far, but for what is `set_aside`.
    [[nodiscard]] double seconds() const { return watch_.seconds() - aside_; }
    void set_aside(double spent) { aside_ += spent; }
    /// Sends the history from `first` on to the monitor.
    void publish(std::size_t first) const;
    void report_progress();

    /// The status is solved or least squares if the verdict says so, and otherwise as given.
    Answer conclude(Status otherwise, std::string why_not_solved);

    Answer answer;

private:
    const Trial& trial_;
    Vector b_;
    Verdict verdict_;
    double b_norm_;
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
std::pair<Status, std::string> explain_outcome(Outcome outcome, const Answer& answer, double residual,
                                               Precision precision);

/// "Rounding holds the true residual at 1.0e-07. Use a looser tolerance."
std::string describe_rounding(const Answer& answer, double residual, Precision precision);

// Each gives an answer for every right-hand side, even after a cancel.
std::vector<Answer> solve_directly(const Trial& trial, Backend& backend);
std::vector<Answer> solve_iteratively(const Trial& trial, Backend& backend);
std::vector<Answer> solve_on_ranks(const Trial& trial);

} // namespace sparsescope
