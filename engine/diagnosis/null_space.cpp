#include "engine/diagnosis/null_space.hpp"

#include "engine/core/random.hpp"
#include "engine/core/triplets.hpp"
#include "engine/diagnosis/algebra.hpp"
#include "engine/operations/solve.hpp"

namespace sparsescope {
namespace {

Vector with_peak_one(const Vector& x) {
    return times(1.0 / x[largest_element(x)], x);
}

/// Inverse iteration on S = Dr A Dc, equilibrated so that the units of the unknowns do not matter. It factors
/// S with a shift of the size of rounding, which keeps a singular matrix from having a zero pivot.
class InverseIteration {
public:
    InverseIteration(const Examination& exam, Effort& effort, double sign)
        : exam_(exam),
          effort_(effort),
          scales_(compute_scales(exam.a, Scaling::equilibrate,
                                 exam.facts.hermitian ? Keeping::symmetry : Keeping::nothing,
                                 effort.monitor())) {
        // An unknown with neither row nor column is known already, and gets a 1.
        Buffer<double> unused(exam.facts.rows);
        parallel_for(exam.facts.rows, [&](Index i) {
            unused[i] = exam.rows.largest[i] == 0 && exam.columns.largest[i] == 0 ? 1 : 0;
        });
        scales_.rows = times(sign, Vector(Buffer<double>(*scales_.rows))).as<double>();
        s_ = plus_diagonal(scaled(exam.a, scales_), Vector(std::move(unused)));
        adjoint_ = exam.facts.hermitian ? s_ : adjoint(s_);
    }

    /// Nothing if the effort does not allow it.
    std::optional<Factored> factor(Method method) {
        // Cholesky's rounding must not pass for a negative eigenvalue. LU's shift must not cancel by
        // symmetry.
        Buffer<double> shifts(s_.rows());
        parallel_for(s_.rows(), [&](Index i) {
            shifts[i] = method == Method::cholesky ? 1e-12 : 1e-15 * (1 + uniform(3, i));
        });
        const std::optional<Factored> factored =
            effort_.factor(plus_diagonal(s_, Vector(std::move(shifts))), method);
        inverse_ = factored && factored->decomposition ? effort_.inverse(*factored) : nullptr;
        return factored;
    }

    [[nodiscard]] bool is_ready() const { return inverse_ != nullptr; }

    /// A unit vector z counts as nearly null up to |S z| = `nearly`, or further if it spoils the solve with
    /// b.
    void search(const std::optional<Vector>& b, double nearly, bool semidefinite, NullSpace& found) const {
        const Vector start = random_vector(s_.rows());
        const Candidate right = null_vector(start, Operation::plain);
        const bool exact = right.residual <= rounding;
        found.unsolvable = b && right.residual <= 1e-6 && !is_solvable(*b);
        if (right.residual > nearly && !found.unsolvable) {
            return;
        }
        if (found.right.size() == 0 || (found.inexactness > 0 && exact)) {
            found.right = with_peak_one(times(scales_.cols, right.x));
            found.floating_parts = 0;
            found.inexactness = exact ? 0 : right.residual;
        }
        if (const Candidate left = null_vector(start, Operation::adjoint);
            left.residual <= nearly && found.pins.empty()) {
            found.pins = choose_pin(left.x, right.x);
        }

        if (found.unsolvable && exact) {
            add_excess(*b, nearly, semidefinite, found);
        }
    }

private:
    static constexpr double rounding = 2e-14;

    struct Candidate {
        Vector x{};
        double residual = std::numeric_limits<double>::infinity();
    };

    /// Of S, or of its adjoint. It is the start's part in the null space, or near it.
    [[nodiscard]] Candidate null_vector(Vector x, Operation operation) const {
        constexpr int most_corrections = 4;
        const bool plain = operation == Operation::plain;
        x = normalised(inverse_(normalised(x), plain ? Operation::adjoint : Operation::plain));
        x = normalised(inverse_(x, operation));
        Candidate best;
        for (int step = 0; step <= most_corrections && std::isnormal(norm(x)) && best.residual > rounding;
             ++step) {
            const Vector residual = reference_product(plain ? s_ : adjoint_, x);
            best = norm(residual) < best.residual ? Candidate{x, norm(residual)} : best;
            x = normalised(plus(x, -1, inverse_(residual, operation)));
        }
        return best;
    }

    /// Dropping equation i and unknown i removes a null vector if both vectors have a share there.
    static IndexSet choose_pin(const Vector& left, const Vector& right) {
        Buffer<double> shares(left.size());
        parallel_for(left.size(), [&](Index i) { shares[i] = std::abs(left[i] * right[i]); });
        const auto best = std::ranges::max_element(shares);
        return *best * left.size() > 1e-6 ? IndexSet::of({static_cast<Index>(best - shares.begin())})
                                          : IndexSet();
    }

    /// A matrix may be singular to working precision, and still give a good x.
    [[nodiscard]] bool is_solvable(const Vector& b) const {
        constexpr int most_solves = 5;
        Vector x(Buffer<double>(b.size(), 0.0));
        Verdict verdict = judge_zero(b);
        for (int step = 0; step < most_solves && verdict.relative_residual > solve_tolerance &&
                           std::isfinite(verdict.relative_residual);
             ++step) {
            x = plus(x, 1,
                     times(scales_.cols, inverse_(times(scales_.rows, verdict.residual), Operation::plain)));
            verdict = judge(exam_.a, x, b);
        }
        return verdict.relative_residual <= solve_tolerance;
    }

    /// Takes one null vector of A' after another out of b, each orthogonal to those before.
    void add_excess(const Vector& b, double nearly, bool semidefinite, NullSpace& found) const {
        Vector& excess = found.excess;
        const bool certain = !found.doubtful && norm(excess) > solve_tolerance * norm(b);
        constexpr std::size_t most_vectors = 24;
        Columns basis;
        while (basis.size() < most_vectors) {
            const Vector rest = plus(b, -1, excess);
            const Vector scaled_rest = normalised(times(scales_.rows, rest));
            const Candidate left = null_vector(scaled_rest, Operation::adjoint);
            // A vector that is less than exact is trusted only for a first look.
            if (left.residual > (basis.empty() ? nearly : rounding) ||
                std::abs(dot(left.x, scaled_rest)) < 100 * std::max(left.residual, rounding)) {
                return;
            }
            Vector y = normalised(times(scales_.rows, left.x));
            for (const Vector& earlier : basis) {
                y = plus(y, -dot(earlier, y), earlier);
            }
            if (norm(y) < 1e-6) {
                return;
            }
            basis.push_back(normalised(y));
            const Complex share = dot(basis.back(), rest);
            found.doubtful |= !certain && (semidefinite || left.residual > rounding) &&
                              std::abs(share) > solve_tolerance * norm(b);
            excess = plus(excess, share, basis.back());
        }
    }

    const Examination& exam_;
    Effort& effort_;
    Scales scales_;
    Matrix s_;
    Matrix adjoint_;
    InverseProduct inverse_;
};

void search_square(const Examination& exam, const std::optional<Vector>& b, Effort& effort, Signs& signs,
                   NullSpace& found) {
    InverseIteration iteration(exam, effort, signs.sign);
    // A semidefinite matrix that was written with few digits passes for an indefinite one.
    const bool looks_definite = signs.is_open();
    if (signs.is_open() || signs.semidefinite) {
        const std::optional<Factored> cholesky = iteration.factor(Method::cholesky);
        signs.semidefinite |= iteration.is_ready();
        if (cholesky && signs.is_open()) {
            const std::optional<Index> row = cholesky->report.bad_pivot_row;
            signs.evidence = row ? "Cholesky meets a pivot of the wrong sign in <rows>" : "Cholesky fails";
            signs.rows = row ? IndexSet::of({*row}) : IndexSet();
        }
    }
    if (!iteration.is_ready() && !signs.is_open()) {
        iteration.factor(Method::lu);
    }
    if (iteration.is_ready()) {
        found.settled = true;
        iteration.search(b, looks_definite && !signs.semidefinite ? 1e-6 : 1e-10, signs.semidefinite, found);
    }
}

/// v less the x of least norm with A x = A v lies in the null space.
void search_rectangular(const Examination& exam, const std::optional<Vector>& b, Effort& effort,
                        NullSpace& found) {
    const Vector v = random_vector(exam.facts.cols);
    SolveRequest request{.recipe = {Method::qr}, .execution = {Device::cpu}};
    request.rhs.push_back(reference_product(exam.a, v));
    if (b) {
        request.rhs.push_back(*b);
    }
    const SolveResult result = solve(effort.engine(), exam.a, request, effort.monitor());
    effort.monitor().check();
    found.settled = true;
    const Answer& first = result.answers.front();
    const Index used_columns = exam.facts.cols - exam.zero_columns.size();
    if (first.status == Status::solved && first.direct && first.direct->rank < used_columns &&
        exam.facts.rows > exam.facts.cols) {
        found.right = with_peak_one(plus(v, -1, first.solution));
    }
    if (b && result.answers.back().status == Status::least_squares) {
        found.excess = judge(exam.a, result.answers.back().solution, *b).residual;
    }
}

} // namespace

void find_any_null_vector(const Examination& exam, const std::optional<Vector>& b, Effort& effort,
                          Signs& signs, NullSpace& found) {
    if (exam.facts.rows < exam.facts.cols && !b) {
        found.settled = true; // A wide matrix has null vectors by its nature.
        return;
    }
    try {
        if (!effort.allows_factoring(exam.a)) {
            return;
        }
        effort.monitor().report("Looking for a null vector");
        exam.facts.square() ? search_square(exam, b, effort, signs, found)
                            : search_rectangular(exam, b, effort, found);
    } catch (const MemoryError&) {
        found.settled = false;
    }
}

} // namespace sparsescope
