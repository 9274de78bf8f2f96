#include "engine/diagnosis/algebra.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/random.hpp"

#include <Eigen/Eigenvalues>

#include <numeric>

namespace sparsescope {
namespace {

/// Thick-restart Lanczos with full orthogonalisation (Wu and Simon, 2000). A Hermitian operator is a real
/// symmetric one on the real and imaginary parts, with each eigenvalue twice.
class Lanczos {
public:
    Lanczos(Index size, bool complex, const std::function<Vector(const Vector&)>& apply, End end)
        : complex_(complex),
          apply_(apply),
          end_(end),
          length_(Count{size} * (complex ? 2 : 1)),
          room_(length_ <= 100 ? length_ : 24) {
        require_memory(length_ * 2 * room_ * Count{sizeof(double)}, "The Lanczos vectors");
        basis_.resize(length_, room_);
        projection_.setZero(room_, room_);
        next_ = Eigen::VectorXd::NullaryExpr(length_, [](Eigen::Index i) { return 2 * uniform(5, i) - 1; });
    }

    std::optional<Eigenpair> run(int most_products) {
        for (;;) {
            const bool invariant = extend();
            const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> ritz(
                projection_.topLeftCorner(used_, used_));
            if (ritz.info() != Eigen::Success || !ritz.eigenvalues().allFinite()) {
                return std::nullopt;
            }
            const std::vector<Eigen::Index> order = by_preference(ritz.eigenvalues());
            const double estimate = next_.norm() * std::abs(ritz.eigenvectors()(used_ - 1, order.front()));
            if (invariant || products_ >= most_products ||
                estimate <= 1e-9 * std::abs(ritz.eigenvalues()[order.front()])) {
                return checked(basis_.leftCols(used_) * ritz.eigenvectors().col(order.front()));
            }
            const Eigen::Index kept = used_ / 3;
            Eigen::MatrixXd mixture(used_, kept);
            projection_.setZero();
            for (Eigen::Index k = 0; k < kept; ++k) {
                mixture.col(k) = ritz.eigenvectors().col(order[k]);
                projection_(k, k) = ritz.eigenvalues()[order[k]];
            }
            basis_.leftCols(kept) = (basis_ * mixture).eval();
            used_ = kept;
        }
    }

private:
    [[nodiscard]] Vector to_vector(const Eigen::VectorXd& x) const {
        const auto* const pairs = reinterpret_cast<const Complex*>(x.data());
        return complex_ ? Vector(Buffer<Complex>(pairs, pairs + length_ / 2))
                        : Vector(Buffer<double>(x.begin(), x.end()));
    }

    Eigen::VectorXd product(const Eigen::VectorXd& x) {
        ++products_;
        Eigen::VectorXd y(length_);
        if (complex_) {
            std::ranges::copy(*apply_(to_vector(x)).as<Complex>(), reinterpret_cast<Complex*>(y.data()));
        } else {
            std::ranges::copy(*apply_(to_vector(x)).as<double>(), y.data());
        }
        return y;
    }

    /// Fills the basis. True if it spans an invariant space, from which only rounding would lead on.
    bool extend() {
        while (used_ < room_) {
            basis_.col(used_) = next_.normalized();
            next_ = product(basis_.col(used_));
            const double size = next_.norm();
            const auto basis = basis_.leftCols(++used_);
            for (int pass = 0; pass < 2; ++pass) {
                const Eigen::VectorXd shares = basis.transpose() * next_;
                next_.noalias() -= basis * shares;
                projection_.row(used_ - 1).head(used_) += shares.transpose();
            }
            if (!(next_.norm() > 1e-14 * size)) {
                return true;
            }
        }
        return used_ == length_;
    }

    [[nodiscard]] std::vector<Eigen::Index> by_preference(const Eigen::VectorXd& values) const {
        std::vector<Eigen::Index> order(values.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](Eigen::Index k) {
            return end_ == End::lowest ? values[k] : end_ == End::highest ? -values[k] : -std::abs(values[k]);
        });
        return order;
    }

    /// Nothing that the recurrence says is trusted: the value and the residual come from one more product.
    std::optional<Eigenpair> checked(Eigen::VectorXd x) {
        x.normalize();
        const Eigen::VectorXd y = product(x);
        const double value = x.dot(y);
        const double residual = (y - value * x).norm();
        for (const double tolerance : {1e-8, 1e-4, 1e-2}) {
            if (residual <= tolerance * std::abs(value)) {
                return Eigenpair{value, to_vector(x), tolerance};
            }
        }
        return std::nullopt;
    }

    bool complex_;
    const std::function<Vector(const Vector&)>& apply_;
    End end_;
    Eigen::Index length_;
    Eigen::Index room_;
    Eigen::Index used_ = 0;
    int products_ = 0;
    Eigen::MatrixXd basis_;
    Eigen::MatrixXd projection_; ///< Its lower triangle.
    Eigen::VectorXd next_;
};

} // namespace

std::optional<Eigenpair> extreme_eigenpair(Index size, bool complex,
                                           const std::function<Vector(const Vector&)>& apply, End end,
                                           int most_products) {
    return Lanczos(size, complex, apply, end).run(most_products);
}

} // namespace sparsescope
