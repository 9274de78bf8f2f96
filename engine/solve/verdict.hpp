#pragma once

#include "engine/analysis/measures.hpp"
#include "engine/linalg/residual.hpp"
#include "engine/linalg/residual_sweep.hpp"

// Whether an x solves a system, judged in double precision against the matrix as it was loaded.
//
// The size of row i is s(i) = sum |a(i,j)|, and its terms are t(i) = sum |a(i,j) x(j)| + |b(i)|. Both grow
// with the units of the row as r = b - A x does. So these three figures do not depend on those units:
//   |r/s| / |b/s|, which must be within the tolerance;
//   |r/t| / |b/t|, which does not depend on the units of the unknowns either, so that small ones count too;
//   both again for each part of the system that is not connected to the rest, so that none hides behind
//   another.
// The last two may be `local_slack` times as large.
namespace sparsescope {

inline constexpr double local_slack = 100;

struct Verdict {
    Vector residual;              ///< b - A x
    double residual_norm = 0;     ///< In the 2-norm.
    double relative_residual = 0; ///< |b - A x| / |b| in the 2-norm; 0 if both are.
    double backward_error = 0;    ///< |b - A x| / (|A| |x| + |b|) in the infinity norm.

    double row_scaled = 0;      ///< The first figure.
    double scaled_residual = 0; ///< The worst of the three, less their slack. It decides.
    double worst_figure =
        0; ///< The same with no slack. It is roughly a lower bound on how far rounding can move x.
    double imbalance = 0; ///< The residual over the terms, with the same scalings.
    /// Each figure is within the tolerance, or as small as the rounding of x allows.
    bool is_final = false;
    bool is_final_in_norm = false; ///< The same for the first figure alone.
    /// On the largest error in x, over the largest unknown. It needs a dominant diagonal.
    std::optional<double> error_bound{};
};

/// What is left to do for an x that the verdict does not accept.
struct Shortfall {
    Vector residual;        ///< Without what is only rounding, which would drown the rest if a row is huge.
    Buffer<double> weights; ///< A residual r is small enough if |weights r| is at most 1.
};

/// Judges any number of answers for one matrix.
class Judge {
public:
    /// Takes the pass over the matrix on a device that holds it already, or declines.
    using Sweeper = std::function<std::optional<ResidualSweep>(const Vector& x, const Vector& b, SweepUnits)>;

    Judge(Matrix a, const Facts& facts, double tolerance, Sweeper sweeper = {});

    /// An x that is not finite gets an infinite residual. If x is so large that rounding could hide a
    /// residual, that is also taken in twice the precision, and the larger one counts.
    [[nodiscard]] Verdict verdict(const Vector& x, const Vector& b) const;

    /// The weights also ask for a relative residual within the tolerance. An empty x is zero.
    [[nodiscard]] Shortfall shortfall(const Vector& x, const Vector& b, const Verdict& verdict) const;

    /// Two right-hand sides whose solutions show how far the rounding of A and b can move x. One pushes the
    /// way that x points, as a systematic error would, and the other at random.
    [[nodiscard]] Columns rounding_probes(const Vector& x, const Vector& b) const;

    /// The largest of a change to x over the largest unknown, in the part where that is worst.
    [[nodiscard]] double relative_change(const Vector& x, const Vector& change) const;

    /// False if A x is only rounding, or cancels to a millionth, in some part.
    [[nodiscard]] bool is_substantial(const Vector& x, const Vector& product) const;

private:
    struct Rows;

    [[nodiscard]] Rows rows_for(const Vector& x, const Vector& b) const;
    [[nodiscard]] double least_share() const;
    [[nodiscard]] bool may_have_parts() const { return facts_.square() && facts_.unlinked_rows > 1; }
    [[nodiscard]] Index part_count() const;
    /// `part_count` must have been called.
    [[nodiscard]] Index part_of(Index i) const { return parts_ ? parts_->of_row[i] : 0; }

    Matrix a_;
    Facts facts_;
    double tolerance_;
    Sweeper sweeper_;
    mutable std::optional<Components> parts_;
    mutable std::optional<double> least_share_;
};

/// The verdict on x = 0, which needs no product.
Verdict judge_zero(const Vector& b);

/// For a single answer, at the usual tolerance.
Verdict judge(const Matrix& a, const Vector& x, const Vector& b);

/// The digits of the largest unknown that an error of this relative size leaves correct.
int correct_digits(double error);

} // namespace sparsescope
