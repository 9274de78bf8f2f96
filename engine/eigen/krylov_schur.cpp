#include "engine/eigen/krylov_schur.hpp"

#include "engine/core/memory.hpp"

namespace sparsescope::eigen {
namespace {

/// The operator times the first `done_` columns of the basis is the first `used_` columns times the
/// projection.
template <class T>
class KrylovSchur {
    using D = Dense<T>;
    using Block = typename D::Block;

public:
    explicit KrylovSchur(const SubspaceSearch<T>& search)
        : search_(search),
          wanted_(std::min(search.wanted, search.size)),
          strict_(std::min(search.wanted - search.rough, search.size)),
          room_(search.size <= 100
                    ? search.size
                    : std::min<Count>({search.size, std::max(3 * search.wanted + 8 * search.width, 24),
                                       search.wanted + 2 * search.width + search.most_products})) {
        require_memory(2 * room_ * search.size * Count{sizeof(T)}, "The Krylov vectors");
        basis_ = D::room(search.size, room_);
        projection_.setZero(room_, room_);
    }

    Subspace<T> run() && {
        if (search_.known.cols() > 0) {
            append(search_.known);
            projection_.topLeftCorner(used_, used_) =
                D::inner(basis_.leftCols(used_), search_.apply(basis_.leftCols(used_)));
            done_ = used_;
        }
        if (search_.start.cols() > 0) {
            append(search_.start);
        }
        // A small space is searched whole.
        for (Eigen::Index next_check = search_.size <= 100 ? room_ : std::max(wanted_, done_ + 1);;) {
            step();
            const bool full = done_ == room_ || (room_ < search_.size && used_ + search_.width > room_);
            if (!full && done_ < next_check) {
                continue;
            }
            const Eigen::Index kept = std::min(wanted_ + (room_ - wanted_) / 4, done_ - 1);
            const auto schur = D::ordered_schur(projection_.topLeftCorner(done_, done_), search_.rank,
                                                full ? std::max(kept, wanted_) : wanted_);
            if (!schur) {
                return {};
            }
            const Block residuals = D::times(projection_.block(done_, 0, used_ - done_, done_), schur->z);
            const bool converged = worst_residual(*schur, residuals) <= search_.tolerance;
            if (converged || products_ >= search_.most_products || done_ == room_) {
                return result(*schur, converged);
            }
            if (full) {
                restart(*schur, residuals, schur->whole(kept));
            }
            next_check = done_ + done_ / 12;
        }
    }

private:
    /// Random vectors take the place of those that an invariant subspace has swallowed.
    void step() {
        if (const Eigen::Index lacking = std::min(done_ + search_.width, room_) - used_; lacking > 0) {
            append(D::random(search_.size, lacking, 5 + products_ + used_));
        }
        const Eigen::Index first = std::exchange(done_, used_);
        if (first < done_) {
            const Block shares = append(search_.apply(basis_.middleCols(first, done_ - first)));
            projection_.middleCols(first, done_ - first) = shares;
        }
        products_ += std::max<Eigen::Index>(done_ - first, 1);
    }

    /// Extends the basis to hold these vectors, and gives their coordinates in it.
    Block append(Block vectors) {
        const Eigen::Index before = used_;
        const Eigen::VectorXd sizes = vectors.colwise().norm();
        Block shares = Block::Zero(room_, vectors.cols());
        const auto remove = [&](Eigen::Index first, Eigen::Index column, Eigen::Index count) {
            const Block found =
                D::inner(basis_.middleCols(first, used_ - first), vectors.middleCols(column, count));
            D::subtract(vectors.middleCols(column, count), basis_.middleCols(first, used_ - first), found);
            shares.block(first, column, used_ - first, count) += found;
        };
        remove(0, 0, vectors.cols());
        remove(0, 0, vectors.cols());
        for (Eigen::Index j = 0; j < vectors.cols(); ++j) {
            const double size = vectors.col(j).norm();
            remove(before, j, 1);
            // Cancellation brings back what was removed before.
            for (int pass = 0; pass < 2 && vectors.col(j).norm() < 0.01 * size; ++pass) {
                remove(0, j, 1);
            }
            if (const double left = vectors.col(j).norm(); used_ < room_ && left > 1e-14 * sizes[j]) {
                shares(used_, j) = left;
                basis_.col(used_++) = vectors.col(j) / left;
            }
        }
        return shares;
    }

    /// Rounding in the direction of the largest eigenvalue sets a floor for all.
    [[nodiscard]] double worst_residual(const typename D::Schur& schur, const Block& residuals) const {
        const double floor = 4e-16 * schur.t.cwiseAbs().maxCoeff();
        double worst = 0;
        for (Eigen::Index k = 0; k < schur.whole(std::min(wanted_, done_)); ++k) {
            const double residual = residuals.col(k).norm();
            const double share = residual > floor ? residual / std::abs(schur.value(k)) : 0;
            worst = std::max(worst, k < schur.whole(strict_) ? share : share * share);
        }
        if (search_.on_step) {
            search_.on_step(wanted_values(schur), worst);
        }
        return worst;
    }

    void restart(const typename D::Schur& schur, const Block& residuals, Eigen::Index kept) {
        const Eigen::Index pending = used_ - done_;
        basis_.leftCols(kept) = D::times(basis_.leftCols(done_), schur.z.leftCols(kept));
        basis_.middleCols(kept, pending) = basis_.middleCols(done_, pending).eval();
        projection_.setZero();
        projection_.topLeftCorner(kept, kept) = schur.t.topLeftCorner(kept, kept);
        projection_.block(kept, 0, pending, kept) = residuals.leftCols(kept);
        done_ = kept;
        used_ = kept + pending;
    }

    [[nodiscard]] std::vector<Complex> wanted_values(const typename D::Schur& schur) const {
        std::vector<Complex> values;
        while (std::ssize(values) < schur.whole(std::min(wanted_, done_))) {
            values.push_back(schur.value(std::ssize(values)));
        }
        return values;
    }

    [[nodiscard]] Subspace<T> result(const typename D::Schur& schur, bool converged) const {
        const Eigen::Index count = schur.whole(std::min(wanted_, done_));
        return {D::times(basis_.leftCols(done_), schur.z.leftCols(count)),
                schur.t.topLeftCorner(count, count), wanted_values(schur),
                converged ? std::min(schur.whole(strict_), count) : 0};
    }

    const SubspaceSearch<T>& search_;
    Eigen::Index wanted_;
    Eigen::Index strict_;
    Eigen::Index room_;
    Eigen::Index used_ = 0;
    Eigen::Index done_ = 0;
    Count products_ = 0;
    Block basis_;
    Block projection_;
};

} // namespace

template <class T>
Subspace<T> find_subspace(const SubspaceSearch<T>& search) {
    return KrylovSchur<T>(search).run();
}

template Subspace<double> find_subspace(const SubspaceSearch<double>&);
template Subspace<Complex> find_subspace(const SubspaceSearch<Complex>&);

} // namespace sparsescope::eigen
