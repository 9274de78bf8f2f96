#include "engine/eigen/rayleigh_ritz.hpp"
#include "engine/eigen/search.hpp"

#include <numeric>

namespace sparsescope::eigen {
namespace {

/// Knyazev's method (2001), with the orthonormal basis of Hetmaniuk and Lehoucq (2006). The basis holds the
/// modes so far, their last steps, and their preconditioned residuals. A, which is K less a small shift, is
/// definite.
template <class T>
class Lobpcg {
    using D = Dense<T>;
    using Block = typename D::Block; // Small, and on the host.
    using Vectors = VectorBlock<T>;  // Long, and on the device.

public:
    /// The preconditioner of `device` is one for A with these scales.
    Lobpcg(const Search& search, const Matrix& a, double shift, const Scales& scales, BlockAlgebra<T>& device)
        : search_(search),
          pencil_(search.pencil),
          device_(device),
          shift_(shift),
          width_(std::min(lobpcg_width(search.count), pencil_.size())),
          by_mass_(!pencil_.has_massless() && pencil_.scale() < 1e6 * pencil_.softest),
          times_a_(device.product_with(a)),
          times_m_(device.product_with(pencil_.m)),
          k_sizes_(device.upload(pencil_.k_sizes)),
          m_sizes_(device.upload(pencil_.m_sizes)),
          row_scales_(scales.rows ? device.upload(*scales.rows) : Array<double>()),
          column_scales_(scales.cols ? device.upload(*scales.cols) : Array<double>()),
          memory_(device.zeros(12 * Count{width_} * pencil_.size())) {
        const Vectors all{memory_.data(), pencil_.size(), 12 * width_};
        for (Index first = 0; Vectors* const block : {&basis_, &a_basis_, &m_basis_, &spare_}) {
            *block = all.middle_cols(first, 3 * width_);
            first += 3 * width_;
        }
    }

    Modes run() && {
        constexpr int patience = 100;
        constexpr int steps_between_products = 10;
        double best = std::numeric_limits<double>::infinity();
        bool extended = start();
        for (int step = 1, idle = 0; extended && rotate(); ++step, ++idle) {
            if (step % steps_between_products == 0) { // The updated products drift from the true ones.
                times_a_(basis_.left_cols(used_), a_basis_.left_cols(used_));
                times_m_(basis_.left_cols(used_), m_basis_.left_cols(used_));
            }
            const double worst = find_residuals();
            search_.on_step(worst);
            if (worst < best / 2) {
                best = worst;
                idle = 0;
            }
            extended = worst > aim() && idle < patience && !search_.gives_up() && extend(active_);
        }
        const Buffer<T> x = device_.download({{memory_.memory, basis_.values}, Count{modes_} * basis_.rows});
        memory_ = {};
        return rayleigh_ritz<T>(pencil_, Eigen::Map<const Block>(x.data(), basis_.rows, modes_))
            .value_or(Modes());
    }

private:
    [[nodiscard]] double aim() const { return search_.tolerance / 2; }

    Block inner(Vectors a, Vectors b) {
        Block product(a.cols, b.cols);
        device_.inner(a, b, D::vectors(product));
        return product;
    }

    /// a mixture, in the first columns of `room`.
    Vectors mix(Vectors a, const Block& mixture, Vectors room) {
        room.cols = static_cast<Index>(mixture.cols());
        device_.combine(a, D::vectors(mixture), 0, room);
        return room;
    }

    /// What makes vectors with this Gram matrix orthonormal, less those that depend on the others.
    static Block orthonormaliser(const Block& gram) {
        const Eigen::VectorXd scales = gram.diagonal().cwiseAbs().cwiseMax(1e-300).cwiseSqrt().cwiseInverse();
        const auto pairs = D::hermitian_pairs(scales.asDiagonal() * gram * scales.asDiagonal());
        if (!pairs) {
            return Block(gram.rows(), 0);
        }
        const Eigen::Index kept = (pairs->values.array() > 1e-12).count();
        return scales.asDiagonal() * pairs->vectors.rightCols(kept) *
               pairs->values.tail(kept).cwiseSqrt().cwiseInverse().asDiagonal();
    }

    /// The first residuals are random forces.
    bool start() {
        device_.draw(m_sizes_.data(), spare_.left_cols(width_));
        std::vector<Index> all(width_);
        std::iota(all.begin(), all.end(), 0);
        return extend(all);
    }

    /// Adds the `chosen` residuals of the spare block to the basis, preconditioned. The basis is orthonormal
    /// in M, or in A if M is singular or nearly so.
    bool extend(std::span<const Index> chosen) {
        const Vectors old = basis_.left_cols(used_);
        const Vectors end =
            basis_.middle_cols(used_, std::min(static_cast<Index>(chosen.size()), basis_.rows - used_));
        for (Index k = 0; k < end.cols; ++k) {
            search_.monitor.check();
            device_.precondition(row_scales_.data(), spare_.col(chosen[k]), column_scales_.data(),
                                 end.col(k));
        }
        const auto& [times_metric, times_other] =
            by_mass_ ? std::tie(times_m_, times_a_) : std::tie(times_a_, times_m_);
        const auto [metric, other] = by_mass_ ? std::pair(m_basis_, a_basis_) : std::pair(a_basis_, m_basis_);
        Vectors fresh = end;
        Vectors weighted;
        Block normaliser;
        for (const Vectors room : {spare_, end}) { // Twice is enough.
            const Block shares = -inner(metric.left_cols(used_), fresh);
            device_.combine(old, D::vectors(shares), 1, fresh);
            weighted = spare_.middle_cols(width_, fresh.cols);
            times_metric(fresh, weighted);
            normaliser = orthonormaliser(inner(fresh, weighted));
            fresh = mix(fresh, normaliser, room);
        }
        // The second normaliser is close to unitary, so this loses no digits.
        mix(weighted, normaliser, metric.middle_cols(used_, fresh.cols));
        times_other(fresh, other.middle_cols(used_, fresh.cols));
        used_ += fresh.cols;
        return fresh.cols > 0;
    }

    /// Replaces the basis by the best modes in it, and by the steps that led those there which have yet to
    /// converge.
    bool rotate() {
        const Block a = inner(basis_.left_cols(used_), a_basis_.left_cols(used_));
        const Block m = inner(basis_.left_cols(used_), m_basis_.left_cols(used_));
        const Block& gram = by_mass_ ? m : a;
        const auto pairs = D::graded_pairs(by_mass_ ? a : Block(-m), gram);
        if (!pairs) {
            return false;
        }
        if (!by_mass_ && pairs->values[used_ - 1] > 1e-6 * std::abs(pairs->values[0])) {
            search_.run.add_note(
                "The second matrix is indefinite, as for buckling, so LOBPCG does not suit it.");
            modes_ = 0;
            return false;
        }
        // A motion without mass has an infinite eigenvalue, which rounding makes merely huge.
        const auto finite = by_mass_ ? used_ : (pairs->values.array() < 1e-14 * pairs->values[0]).count();
        const Index modes = std::min({width_, pencil_.masses, static_cast<Index>(finite)});
        if (modes == 0) {
            return false;
        }
        values_ = pairs->values.head(modes);
        values_ = by_mass_ ? values_ : Eigen::VectorXd(-values_.cwiseInverse());
        Block steps = pairs->vectors(Eigen::all, active_);
        steps.topRows(modes_).setZero();
        // In the coordinates of the other Ritz vectors, the steps are orthogonal to the modes.
        const auto others = pairs->vectors.rightCols(used_ - modes);
        steps = D::inner(others, D::times(gram, steps));
        steps = D::times(others, D::times(steps, orthonormaliser(D::inner(steps, steps))));
        Block mixture(used_, modes + steps.cols());
        mixture << pairs->vectors.leftCols(modes), steps;
        for (Vectors* const block : {&basis_, &a_basis_, &m_basis_}) {
            mix(block->left_cols(used_), mixture, spare_);
            std::swap(*block, spare_);
        }
        modes_ = modes;
        used_ = static_cast<Index>(mixture.cols());
        return true;
    }

    /// Leaves them in the spare block, lists the modes that have yet to converge, and gives the worst figure
    /// among the wanted.
    double find_residuals() {
        constexpr double epsilon = std::numeric_limits<double>::epsilon();
        const Index wanted = std::min(search_.count, modes_);
        const double largest = std::abs(values_[wanted - 1] + shift_);
        const Eigen::VectorXd mass_weights =
            values_.unaryExpr([this](double value) { return pencil_.mass_weight(value + shift_); });
        const std::vector<ResidualNorms> norms = device_.find_residuals(
            {basis_.left_cols(modes_), a_basis_, m_basis_, std::span(values_.data(), modes_), k_sizes_.data(),
             m_sizes_.data(), std::span(mass_weights.data(), modes_), spare_});
        double worst = 0;
        active_.clear();
        for (Index k = 0; k < modes_; ++k) {
            const auto [energy, residual, inertia] = norms[k];
            const double mass = by_mass_ ? 1 : 1 / std::abs(values_[k]);
            const Mode mode{.value = values_[k] + shift_, .rounding = epsilon * energy / mass};
            const double figure = residual <= 8e-15 * std::sqrt(energy)
                                      ? 0
                                      : residual / (pencil_.reference(mode, largest) * inertia);
            if (figure > aim()) {
                active_.push_back(k);
            }
            if (k < wanted) {
                worst =
                    std::isnan(figure) ? std::numeric_limits<double>::infinity() : std::max(worst, figure);
            }
        }
        return worst;
    }

    const Search& search_;
    const Pencil& pencil_;
    BlockAlgebra<T>& device_;
    double shift_;
    Index width_;
    bool by_mass_;
    typename BlockAlgebra<T>::Product times_a_;
    typename BlockAlgebra<T>::Product times_m_;
    Array<double> k_sizes_;
    Array<double> m_sizes_;
    Array<double> row_scales_;
    Array<double> column_scales_;
    Array<T> memory_; ///< Of the next four.
    Vectors basis_;
    Vectors a_basis_;
    Vectors m_basis_;
    Vectors spare_;
    Index modes_ = 0;
    Index used_ = 0;
    Eigen::VectorXd values_; ///< Of A.
    std::vector<Index> active_;
};

template <class T>
Modes iterate(const Search& search, const Matrix& a, double shift, const Scales& scales,
              const Preconditioning& cycle) {
    return Lobpcg<T>(search, a, shift, scales, *std::get<BlockAlgebra<T>*>(cycle.blocks)).run();
}

} // namespace

Found by_lobpcg(const Search& search, const MultigridInputs& inputs) {
    // The structure may be free. Tiny masses must not make the shift large beside the lowest modes.
    const double shift = -1e-9 * std::min(search.pencil.scale(), 1e6 * search.pencil.softest);
    const Matrix a = search.pencil.shifted(shift);
    RunRecord& run = search.run;
    const Preprocessing preprocessing{
        .scaling = multigrid_scaling(search.engine.facts(a, search.monitor), Precision::float64)};
    const PreprocessedSystem system = preprocess(
        search.engine, a, preprocessing, {method::cg, precond::multigrid}, run.timings, search.monitor);
    const PreconditionerJob job{
        precond::multigrid, {}, Precision::float64, {plan_multigrid(a, system, inputs, {}, run)}};
    Found found;
    search.backend.iterative().with_preconditioner(
        system.matrix, job, run.timings, search.monitor, [&](const Preconditioning& cycle) {
            run.add_note(cycle.report.message(search.monitor.origin));
            if (cycle.report.succeeded) {
                search.monitor.report("Finding the modes");
                const Timings before = run.timings;
                const Stopwatch watch;
                found.modes = (a.is_complex() ? iterate<Complex> : iterate<double>)(search, a, shift,
                                                                                    system.scales, cycle);
                run.timings = before;
                run.timings[Phase::solve] += watch.seconds();
            }
        });
    found.exhausted = std::ssize(found.modes) == search.pencil.masses;
    search.aim.sort(found.modes);
    run.timings.measure(Phase::verify, [&] { search.pencil.judge(found.modes); });
    return found;
}

} // namespace sparsescope::eigen
