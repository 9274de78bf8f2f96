#include "engine/diagnosis/spectrum.hpp"

#include "engine/core/triplets.hpp"
#include "engine/diagnosis/algebra.hpp"
#include "engine/diagnosis/effort.hpp"
#include "engine/diagnosis/lanczos.hpp"
#include "engine/solve/verdict.hpp"

namespace sparsescope {
namespace {

/// Works on the matrix over a power of two near its largest entry, so that no square overflows.
class SpectrumSearch {
public:
    SpectrumSearch(const Matrix& matrix, const Facts& facts, Effort& effort)
        : facts_(facts),
          effort_(effort),
          unit_(std::ldexp(1.0, std::clamp(std::ilogb(facts.largest_magnitude), -1000, 1000))),
          a_(matrix.shared_pattern(), times(1 / unit_, matrix.values())) {}

    Spectrum run() && {
        effort_.monitor().report("Finding the largest values");
        facts_.hermitian ? find_eigenvalues() : find_norm();
        effort_.monitor().report("Finding the smallest value");
        find_smallest();
        if (positive_definite_) {
            found_.lowest_eigenvalue = found_.smallest_singular_value;
        } else if (facts_.hermitian) {
            effort_.monitor().report("Finding the other end");
            (sign_of_norm_ > 0 ? found_.lowest_eigenvalue : found_.highest_eigenvalue) = other_end();
        }
        if (!found_.largest_singular_value ||
            (facts_.hermitian && !(found_.lowest_eigenvalue && found_.highest_eigenvalue))) {
            found_.notes.emplace_back("An end of the spectrum did not converge within the effort.");
        }
        return std::move(found_);
    }

private:
    std::optional<double> search(const std::function<Vector(const Vector&)>& apply, End end,
                                 int most_products) {
        const auto checked = [&](const Vector& x) {
            effort_.monitor().check();
            return apply(x);
        };
        const std::optional<Eigenvalue> eigenvalue =
            extreme_eigenvalue(std::min(a_.rows(), a_.cols()), a_.is_complex(), checked, end, most_products);
        if (!eigenvalue || !std::isfinite(eigenvalue->value)) {
            return std::nullopt;
        }
        found_.tolerance = std::max(found_.tolerance, eigenvalue->tolerance);
        return eigenvalue->value;
    }

    /// Orthogonalising costs several times the product.
    [[nodiscard]] int most_products() const {
        return std::clamp(effort_.allowed_products(a_) / 8, 48, 20000);
    }

    void find_eigenvalues() {
        const auto product = [&](const Vector& x) { return reference_product(a_, x); };
        if (const std::optional<double> outer = search(product, End::largest_magnitude, most_products())) {
            sign_of_norm_ = *outer < 0 ? -1 : 1;
            (*outer < 0 ? found_.lowest_eigenvalue : found_.highest_eigenvalue) = *outer * unit_;
            found_.largest_singular_value = std::abs(*outer) * unit_;
        }
    }

    /// Lanczos cannot resolve an end that is near zero, relative to itself. If shifting the matrix past zero
    /// makes it definite, that end is the largest of the inverse.
    std::optional<double> other_end() {
        const Matrix turned(a_.shared_pattern(), times(sign_of_norm_, a_.values()));
        const double shift = 1e-10 * found_.largest_singular_value.value_or(unit_) / unit_;
        const std::optional<Factored> factored =
            effort_.factor(plus_diagonal(turned, Vector(Buffer<double>(a_.rows(), shift))), Method::cholesky);
        std::optional<double> lowest;
        if (factored && factored->decomposition) {
            const InverseProduct inverse = effort_.inverse(*factored);
            lowest = search([&](const Vector& x) { return inverse(x, Operation::plain); }, End::highest,
                            most_solves);
            lowest = lowest ? std::optional(1 / *lowest - shift) : lowest;
        } else {
            lowest = search([&](const Vector& x) { return reference_product(turned, x); }, End::lowest,
                            most_products());
        }
        return lowest ? std::optional(*lowest * sign_of_norm_ * unit_) : lowest;
    }

    void find_norm() {
        const Matrix flipped = adjoint(a_);
        const bool wide = a_.rows() < a_.cols();
        const auto gram = [&](const Vector& x) {
            return reference_product(wide ? a_ : flipped, reference_product(wide ? flipped : a_, x));
        };
        if (const std::optional<double> square = search(gram, End::highest, most_products())) {
            found_.largest_singular_value = std::sqrt(*square) * unit_;
        }
    }

    std::optional<Factored> factor() {
        if (facts_.looks_definite()) {
            std::optional<Factored> cholesky = effort_.factor(a_, Method::cholesky);
            if (!cholesky || cholesky->decomposition) {
                positive_definite_ = cholesky.has_value();
                return cholesky;
            }
        }
        return effort_.factor(a_, facts_.square() ? Method::lu : Method::qr);
    }

    void find_smallest() {
        const Index size = std::min(a_.rows(), a_.cols());
        const std::optional<Factored> factored = factor();
        if (!factored) {
            found_.notes.emplace_back(
                "The smallest singular value and the condition need a factorization, which would "
                "take more time or memory than is allowed.");
            return;
        }
        found_.rank = factored->report.rank;
        if (!factored->decomposition || found_.rank.value_or(size) < size) {
            found_.smallest_singular_value = 0;
            found_.condition_estimate = std::numeric_limits<double>::infinity();
        } else {
            const InverseProduct inverse = effort_.inverse(*factored);
            const bool wide = a_.rows() < a_.cols();
            const auto gram = [&](const Vector& x) {
                return inverse(inverse(x, wide ? Operation::plain : Operation::adjoint),
                               wide ? Operation::adjoint : Operation::plain);
            };
            found_.condition_estimate = estimate_condition(a_, inverse);
            // Beyond that, the square of the inverse overflows.
            const std::optional<double> square =
                *found_.condition_estimate < 1e70 ? search(gram, End::highest, most_solves) : std::nullopt;
            found_.smallest_singular_value = square ? unit_ / std::sqrt(*square) : 0;
        }
        find_rank(size);
    }

    void find_rank(Index size) {
        if (*found_.condition_estimate * size * std::numeric_limits<double>::epsilon() < 1e-2) {
            found_.rank = size;
            return;
        }
        if (!found_.rank) {
            const std::optional<Factored> qr = effort_.factor(a_, Method::qr);
            found_.rank = qr ? qr->report.rank : std::nullopt;
        }
        if (found_.condition().value_or(0) > 1e15) {
            found_.notes.emplace_back(
                "The smallest singular value is at the level of rounding, so it has no correct digit.");
        }
    }

    static constexpr int most_solves = 600;

    Facts facts_;
    Effort& effort_;
    double unit_;
    Matrix a_;
    double sign_of_norm_ = 1; ///< Of the eigenvalue that is largest in magnitude.
    bool positive_definite_ = false;
    Spectrum found_;
};

} // namespace

std::optional<double> Spectrum::condition() const {
    if (!smallest_singular_value || !largest_singular_value) {
        return std::nullopt;
    }
    return *smallest_singular_value > 0 ? *largest_singular_value / *smallest_singular_value
                                        : std::numeric_limits<double>::infinity();
}

Spectrum find_spectrum(const Matrix& matrix, double effort, const Monitor& monitor) {
    Effort allowance(effort, monitor);
    const Facts facts = allowance.engine().facts(matrix, monitor);
    require_finite(matrix, facts);
    if (facts.largest_magnitude == 0) {
        const std::optional<double> eigenvalue = facts.hermitian ? std::optional(0.0) : std::nullopt;
        return {eigenvalue, eigenvalue, 0, 0, std::numeric_limits<double>::infinity(), 0};
    }
    return SpectrumSearch(matrix, facts, allowance).run();
}

} // namespace sparsescope
