#include "engine/core/memory.hpp"
#include "engine/direct/cpu/blas.hpp"
#include "engine/direct/cpu/host_direct.hpp"
#include "engine/direct/dense_layout.hpp"
#include "engine/linalg/eigen_view.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/QR>

namespace sparsescope {
namespace {

template <class T>
class DenseFactor final : public Decomposition {
public:
    DenseFactor(const Matrix& a, const DirectSettings& settings, const Monitor& monitor)
        : Decomposition(a, settings, "Eigen"), layout_(a, settings, available_memory(), false) {
        timings_.measure(Phase::convert, [&] {
            a_ = eigen_view(layout_.upright(scaled(a, settings.scales)).template as<T>());
        });
        monitor.report("Factoring");
        timings_.measure(Phase::factor, [&] { factor(); });
        report_.bytes = 2 * layout_.size() * Count{sizeof(T)};
        report_.pivots = to_vector(packed().diagonal());
        layout_.judge_pivots(a, settings, report_);
    }

    [[nodiscard]] bool solves_adjoint() const override { return true; }

private:
    using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

    static Vector to_vector(const Dense& values) {
        return Vector(Buffer<T>(values.data(), values.data() + values.size()));
    }

    [[nodiscard]] const Dense& packed() const {
        return layout_.method->factorization == Factorization::lu   ? lu_.matrixLU()
               : layout_.method->factorization == Factorization::qr ? qr_.matrixQR()
                                                                    : lower_;
    }

    void factor() {
        const BlasThreads threads(threads_for_dense(layout_.describe().flops));
        if (layout_.method->factorization == Factorization::lu) {
            lu_.compute(a_);
        } else if (layout_.method->factorization == Factorization::qr) {
            qr_.compute(a_);
        } else {
            lower_ = a_;
            // The class LLT runs this too, but does not tell which pivot failed.
            if (const auto failed = Eigen::internal::llt_inplace<T, Eigen::Lower>::blocked(lower_);
                failed >= 0) {
                report_.fault = Fault::not_positive_definite;
                report_.bad_pivot_row = static_cast<Index>(failed);
            }
        }
    }

    [[nodiscard]] Dense substitute(Dense x, bool adjoint) const {
        if (layout_.method->factorization == Factorization::lu) {
            return adjoint ? Dense(lu_.adjoint().solve(x)) : Dense(lu_.solve(x));
        }
        if (layout_.method->factorization == Factorization::qr) {
            return adjoint != layout_.flipped ? Dense(qr_.adjoint().solve(x)) : Dense(qr_.solve(x));
        }
        lower_.template triangularView<Eigen::Lower>().solveInPlace(x);
        lower_.adjoint().template triangularView<Eigen::Upper>().solveInPlace(x);
        return x;
    }

    /// A square system gets one step of refinement in the working precision.
    Vector solve_joined(const Vector& b, Index count, bool adjoint) override {
        const BlasThreads threads(threads_for_dense(6.0 * static_cast<double>(layout_.size()) * count));
        const Dense right = Eigen::Map<const Dense>(b.as<T>()->data(), b.size() / count, count);
        Dense x = substitute(right, adjoint);
        if (layout_.method->factorization != Factorization::qr && !adjoint) {
            x += substitute(right - a_ * x, false);
        }
        return to_vector(x);
    }

    FactorSet extract(const Matrix& /*a*/, Count most_entries) override {
        FactorSet set = layout_.describe();
        Dense q;
        {
            const BlasThreads threads(threads_for_dense(layout_.describe().flops));
            Dense difference = a_;
            Dense left = packed().template triangularView<Eigen::Lower>();
            Dense right = packed().topRows(layout_.cols).template triangularView<Eigen::Upper>();
            if (layout_.method->factorization == Factorization::lu) {
                const auto& moves = lu_.permutationP().indices();
                set.order.rows = inverted({moves.data(), moves.data() + moves.size()});
                difference = lu_.permutationP() * a_;
                left.diagonal().setOnes();
            } else if (layout_.method->factorization == Factorization::qr) {
                left = q = qr_.householderQ() * Dense::Identity(layout_.rows, layout_.cols);
                const Dense gram = q.adjoint() * q;
                set.orthogonality = (gram - Dense::Identity(layout_.cols, layout_.cols)).norm();
            } else {
                right = left.adjoint();
            }
            difference.noalias() -= left * right;
            set.error = {difference.stableNorm() / a_.stableNorm()};
        }
        if (set.nnz <= most_entries) {
            set.parts = layout_.parts(to_vector(packed()), to_vector(q));
        }
        return set;
    }

    DenseLayout layout_;
    Dense a_;
    Dense lower_;
    Eigen::PartialPivLU<Dense> lu_;
    Eigen::HouseholderQR<Dense> qr_;
};

} // namespace

std::shared_ptr<Decomposition> factor_densely(const Matrix& a, const DirectSettings& settings,
                                              const Monitor& monitor) {
    return make_typed<DenseFactor>(a, settings, monitor);
}

} // namespace sparsescope
