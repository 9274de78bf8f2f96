#include "engine/core/parallel.hpp"
#include "engine/eigen/krylov_schur.hpp"
#include "engine/eigen/rayleigh_ritz.hpp"
#include "engine/eigen/shifted_factor.hpp"

namespace sparsescope::eigen {
namespace {

/// The iteration treats its operator as unsymmetric, so it needs no inner product, and M may be singular or
/// indefinite. A Hermitian pencil gets its real eigenvalues and orthogonal shapes back by Rayleigh and Ritz.
template <class T>
class ShiftInvert {
    using D = Dense<T>;
    using Block = typename D::Block;

public:
    explicit ShiftInvert(const Search& search)
        : search_(search),
          pencil_(search.pencil),
          aim_(search.aim),
          hermitian_(pencil_.hermitian),
          units_(pencil_.size()) {
        const Buffer<double>& sizes = pencil_.has_massless() ? pencil_.k_sizes : pencil_.m_sizes;
        std::ranges::transform(sizes, units_.data(),
                               [](double size) { return size > 0 ? std::sqrt(size) : 1; });
    }

    Found run() && {
        found_.singular = !factor_first();
        // Only a mode beyond those of a free body tells how small they are.
        const Index wanted = std::max(search_.count + spare, aim_.kind == Aim::Kind::lowest ? 7 : 0);
        SubspaceSearch<T> task{.size = pencil_.size(),
                               .apply = [this](typename D::View y) { return to_units(apply(from_units(y))); },
                               .wanted = wanted,
                               .rough = countable_ ? wanted - search_.count : 0,
                               .width = std::min<Index>(search_.count + 1, 6),
                               .tolerance = std::max(search_.tolerance * (hermitian_ ? 0.1 : 1e-4), 1e-14),
                               .on_step = std::bind_front(&ShiftInvert::watch, this)};
        constexpr int most_rounds = 16;
        for (int round = 0; round < most_rounds && !found_.singular && run_round(task, round); ++round) {
        }
        return std::move(found_);
    }

private:
    static constexpr Index spare = 2; ///< They show whether a gap follows the last wanted mode.

    [[nodiscard]] bool inverts() const { return aim_.kind != Aim::Kind::largest; }
    [[nodiscard]] static Block scaled(const Eigen::VectorXd& scales, typename D::View x) {
        Block y = D::room(x.rows(), x.cols());
        parallel_tasks(static_cast<int>(x.cols()), [&](int k) { y.col(k) = scales.asDiagonal() * x.col(k); });
        return y;
    }
    [[nodiscard]] Block to_units(const Block& x) const { return scaled(units_, x); }
    [[nodiscard]] Block from_units(typename D::View y) const { return scaled(units_.cwiseInverse(), y); }

    [[nodiscard]] Block apply(const Block& x) const {
        return D::from(factor_->solve(D::columns(D::times(inverts() ? pencil_.m : pencil_.k, x))));
    }

    bool factor_at(Complex shift, Method method) {
        factor_.reset();
        shift_ = shift;
        factor_ = RefinedFactor::of(search_, search_.backend, pencil_.shifted(shift), method);
        return factor_.has_value();
    }

    /// Just below zero for a structure, which may be free. A share s of the modes reaches s⁴ of the way up at
    /// least.
    bool factor_below() {
        const double share = std::min(1.0, (search_.count + 6.0) / pencil_.size());
        const double least = pencil_.least_ratio;
        const double small = std::clamp(1e-2 * std::pow(share, 4), 1e-11, 1e-3) * pencil_.scale();
        double step = least > 0 ? std::min(small, least / 10) : std::max(small, -least / 2);
        constexpr int most_tries = 12;
        for (int tries = 0; tries < most_tries; ++tries, step *= step < 1e-2 * pencil_.scale() ? 100 : 3) {
            if (factor_at(std::min(least, 0.0) - step, method::cholesky)) {
                return true;
            }
        }
        return false;
    }

    /// A shift that is an eigenvalue gives way a little.
    bool factor_near(Complex shift) {
        const double size = std::max(std::abs(shift), 1e-4 * pencil_.scale());
        return std::ranges::any_of(std::array{0.0, 1e-6, 1e-3}, [&](double step) {
            return factor_at(shift - step * size,
                             pencil_.hermitian && shift.imag() == 0 ? method::ldl : method::lu);
        });
    }

    bool factor_first() {
        if (!inverts()) {
            factor_ = RefinedFactor::of(search_, search_.backend, pencil_.m, method::lu);
            return factor_.has_value();
        }
        const bool lowest = aim_.kind == Aim::Kind::lowest;
        if (lowest && hermitian_ && !pencil_.has_negative_mass && pencil_.constraints == 0 &&
            factor_below()) {
            return countable_ = true;
        }
        aim_.kind = Aim::Kind::nearest;
        if (hermitian_) {
            countable_ = has_semidefinite_mass(search_);
            found_.buckling = !countable_ && factor_at(0, method::cholesky);
            hermitian_ = countable_ |= found_.buckling;
        }
        found_.has_no_lowest = lowest && !found_.buckling;
        return (found_.buckling && aim_.centre == 0.0) || factor_near(aim_.centre);
    }

    void watch(const std::vector<Complex>& values, double residual) {
        constexpr Count small_factors = Count{256} << 20;
        search_.on_step(residual);
        if (early_count_ || residual > 0.03 || aim_.kind != Aim::Kind::lowest || thread_count() == 1 ||
            search_.backend.info().gpu || factor_->report().bytes > small_factors) {
            return;
        }
        for (std::size_t k = search_.count; k < values.size() && !early_count_; ++k) {
            if (const double last = 1 / values[k - 1].real(), next = 1 / values[k].real();
                last > 0 && next > 1.002 * last) {
                early_count_.emplace(search_, shift_.real() + std::lerp(last, next, 0.2));
            }
        }
    }

    [[nodiscard]] std::optional<Index> count() {
        if (early_count_ && aim_.kind == Aim::Kind::lowest && early_count_->proves(found_.modes)) {
            return 0;
        }
        return countable_ && aim_.centre.imag() == 0
                   ? count_missing(search_, aim_, found_.modes, found_.buckling)
                   : std::nullopt;
    }

    /// One more product removes what the iteration has left of the highest and of the massless modes.
    [[nodiscard]] Modes extract(const Block& basis, const Block& projection) const {
        const Block x = from_units(basis);
        if (hermitian_) {
            const auto rough = inverts() ? rayleigh_ritz<T>(pencil_, x) : std::nullopt;
            if (auto modes = rayleigh_ritz<T>(pencil_, rough ? apply(D::from(shapes_of(*rough))) : x)) {
                return *std::move(modes);
            }
        }
        const GeneralPairs pairs = general_pairs(projection);
        const Eigen::MatrixXcd images = (inverts() ? apply(x) : x).template cast<Complex>();
        const Eigen::MatrixXcd shapes = Dense<Complex>::times(images, pairs.vectors);
        Modes modes;
        for (Eigen::Index k = 0; k < shapes.cols(); ++k) {
            const Complex value = inverts() ? shift_ + 1.0 / pairs.values[k] : pairs.values[k];
            const bool real = !is_complex<T> && value.imag() == 0;
            modes.push_back({value, (real ? Dense<double>::columns(shapes.col(k).real())
                                          : Dense<Complex>::columns(shapes.col(k)))
                                        .front()});
        }
        return modes;
    }

    /// An eigenvalue of the operator that is zero is an infinite one of the pencil.
    void keep_modes(const Subspace<T>& space) {
        const auto is_finite_mode = [&](Complex value) {
            return !inverts() || std::abs(value) > 1e-14 * std::abs(space.values.front());
        };
        auto finite = std::ranges::count_if(space.values, is_finite_mode);
        // A constraint takes one away, and rounding leaves the root of itself in its place.
        const auto free = pencil_.masses - pencil_.constraints;
        if (inverts() && pencil_.constraints > 0 && free > 0 && free < finite &&
            std::abs(space.values[free]) < 1e-2 * std::abs(space.values[free - 1])) {
            finite = free;
        }
        found_.exhausted = finite < std::ssize(space.values) || finite == pencil_.size();
        found_.modes = extract(space.basis.leftCols(finite), space.projection.topLeftCorner(finite, finite));
        pencil_.judge(found_.modes);
        // Below a definite shift, only an indefinite M has eigenvalues.
        if (aim_.kind == Aim::Kind::lowest && std::ranges::any_of(found_.modes, [&](const Mode& mode) {
                return mode.value.real() < shift_.real() && mode.meets(1e-4);
            })) {
            aim_.kind = Aim::Kind::nearest;
            found_.buckling = true;
        }
        aim_.sort(found_.modes);
    }

    /// Too near to an eigenvalue, its rounding drowns the others. Too far, they converge slowly. False if it
    /// stays.
    bool move_shift() {
        if (!inverts() || found_.modes.empty()) {
            return false;
        }
        const auto apart = [this](const Mode& mode) { return std::abs(mode.value - shift_); };
        const auto [least, most] = std::ranges::minmax(found_.modes | std::views::transform(apart));
        if (aim_.kind == Aim::Kind::nearest) {
            const Complex nearest = std::ranges::min(found_.modes, {}, apart).value;
            const bool alone = std::ssize(found_.modes) < search_.count && most < 1e-9 * pencil_.scale();
            // Only a count would notice what lies on the other side of a gap that the shift leaves.
            const bool far = countable_ && most < 1.2 * least;
            if (!alone && !far && most < 1e3 * least) {
                return false;
            }
            found_.singular = !factor_near(far ? nearest + (shift_ - nearest) * (most / least - 1)
                                               : shift_ - (alone ? 1e-6 * pencil_.scale() : most / 97));
            return true;
        }
        const Mode& first = found_.modes.front();
        const double gap = std::max((most - least) / 30, 1e4 * first.rounding);
        if (gap > least / 3 && gap < 3 * least) {
            return false;
        }
        // The lowest value so far may lie above the true one.
        const double before = shift_.real();
        double next = first.value.real() - gap;
        for (int tries = 0; tries < 4 && !factor_at(next, method::cholesky); ++tries) {
            next = (next + before) / 2;
        }
        found_.singular = !factor_ && !factor_at(before, method::cholesky);
        return true;
    }

    /// Without a count, a search from new random vectors must add nothing to the wanted modes.
    [[nodiscard]] bool has_settled(const Modes& before) const {
        const auto last = static_cast<std::size_t>(search_.count) - 1;
        return found_.modes.size() <= last || std::ssize(found_.modes) == pencil_.size() ||
               (before.size() > last &&
                aim_.distance(before[last].value) - aim_.distance(found_.modes[last].value) <=
                    1e-8 * std::abs(before[last].value));
    }

    /// True if another is needed, for which it changes the task.
    bool run_round(SubspaceSearch<T>& task, int round) {
        search_.monitor.report("Finding the modes");
        task.most_products = Count{12} * (task.wanted + 3 * task.width) * patience_;
        const Modes before = std::exchange(found_.modes, {});
        const Subspace<T> space = search_.run.timings.measure(Phase::solve, [&] {
            task.start =
                task.apply(task.start.cols() > 0 ? task.start : D::random(task.size, task.width, round));
            return find_subspace(task);
        });
        if (space.values.empty()) {
            return false;
        }
        search_.run.timings.measure(Phase::verify, [&] { keep_modes(space); });
        const bool all_there = std::ssize(found_.modes) >= search_.count;
        if (!search_.accepts(found_.modes) || !all_there) {
            const bool had_known = std::exchange(task.known, {}).cols() > 0;
            task.start =
                D::times(space.basis, D::random(static_cast<Index>(space.basis.cols()), task.width, round));
            if (move_shift() || had_known) {
                return true;
            }
            if (constexpr int most_patience = 64; space.converged == 0 && patience_ < most_patience) {
                patience_ *= 4;
                return true;
            }
            if (!search_.accepts(found_.modes)) {
                // A mode far from the shift has a larger residual in the pencil than in the operator.
                const double looser = std::exchange(task.tolerance, std::max(task.tolerance * 1e-4, 1e-14));
                return space.converged > 0 && task.tolerance < looser;
            }
        }
        found_.missing = count();
        if (found_.missing ? *found_.missing == 0 || !all_there
                           : has_settled(task.known.cols() > 0 ? before : Modes())) {
            return false;
        }
        task.known = space.basis.leftCols(space.converged);
        task.start = {};
        task.wanted =
            static_cast<Index>(space.basis.cols()) + std::min(found_.missing.value_or(spare), search_.count);
        found_.missing.reset();
        return true;
    }

    const Search& search_;
    const Pencil& pencil_;
    Aim aim_;
    bool hermitian_;         ///< And definite, so that the eigenvalues are real.
    bool countable_ = false; ///< The pivots of K - σ M tell how many there are.
    Eigen::VectorXd units_;  ///< In these the operator is nearly Hermitian.
    Complex shift_;
    std::optional<RefinedFactor> factor_;
    std::optional<EarlyCount> early_count_;
    int patience_ = 1;
    Found found_;
};

} // namespace

Found by_shift_and_invert(const Search& search) {
    return search.pencil.k.is_complex() ? ShiftInvert<Complex>(search).run()
                                        : ShiftInvert<double>(search).run();
}

} // namespace sparsescope::eigen
