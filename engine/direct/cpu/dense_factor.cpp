#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"
#include "engine/direct/cpu/blas.hpp"
#include "engine/direct/cpu/host_direct.hpp"
#include "engine/direct/dense_layout.hpp"
#include "engine/linalg/eigen_view.hpp"
#include "engine/linalg/residual.hpp"

// NOLINTBEGIN(readability-identifier-naming): LAPACKE asks for these names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

namespace sparsescope {
namespace {

/// A routine's S, D, C or Z form.
template <class T, class... Forms>
auto form_for(Forms... forms) {
    return std::get<(is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == sizeof(double) ? 1 : 0)>(
        std::tuple(forms...));
}

/// A positive status is the number of a bad pivot, from 1.
lapack_int checked(lapack_int status) {
    if (status < 0) {
        throw DeviceError(fmt::format("LAPACK refused its argument {}.", -status));
    }
    return status;
}

#define LAPACK(real, complex, ...)                                                                           \
    checked(form_for<T>(LAPACKE_s##real, LAPACKE_d##real, LAPACKE_c##complex,                                \
                        LAPACKE_z##complex)(LAPACK_COL_MAJOR, __VA_ARGS__))

template <class T>
class DenseFactor final : public Decomposition {
public:
    DenseFactor(const Matrix& a, const DirectSettings& settings, const Monitor& monitor)
        : Decomposition(a, settings, "LAPACK"), layout_(a, settings, available_memory(), false) {
        timings_.measure(Phase::convert, [&] {
            packed_ = a_ = eigen_view(layout_.upright(scaled(a, settings.scales)).template as<T>());
        });
        monitor.report("Factoring");
        timings_.measure(Phase::factor, [&] { factor(); });
        report_.bytes = 2 * layout_.size() * Count{sizeof(T)};
        report_.pivots = to_vector(packed_.diagonal());
        layout_.judge_pivots(a, settings, report_);
    }

    [[nodiscard]] bool solves_adjoint() const override { return true; }

private:
    using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
    static constexpr char conjugated = is_complex<T> ? 'C' : 'T';

    static Vector to_vector(const Dense& values) {
        return Vector(Buffer<T>(values.data(), values.data() + values.size()));
    }

    /// Asks the routine how much workspace it wants, and then runs it.
    static void with_workspace(const std::function<void(T*, lapack_int)>& routine) {
        T wanted{};
        routine(&wanted, -1);
        std::vector<T> workspace(static_cast<std::size_t>(std::real(wanted)) + 1);
        routine(workspace.data(), static_cast<lapack_int>(workspace.size()));
    }

    void factor() {
        const BlasThreads threads(threads_for_dense(layout_.describe().flops));
        if (kind_ == Factorization::lu) {
            LAPACK(getrf_work, getrf_work, rows_, cols_, packed_.data(), rows_, swaps_.data());
        } else if (kind_ == Factorization::qr) {
            with_workspace([&](T* work, lapack_int size) {
                LAPACK(geqrf_work, geqrf_work, rows_, cols_, packed_.data(), rows_, scalars_.data(), work,
                       size);
            });
        } else if (const Index failed = LAPACK(potrf_work, potrf_work, 'L', rows_, packed_.data(), rows_);
                   failed > 0) {
            report_.fault = Fault::not_positive_definite;
            report_.bad_pivot_row = failed - 1;
        }
    }

    /// x = Q x, or Q'x.
    void rotate(char operation, Dense& x) const {
        with_workspace([&](T* work, lapack_int size) {
            LAPACK(ormqr_work, unmqr_work, 'L', operation, rows_, static_cast<Index>(x.cols()), cols_,
                   packed_.data(), rows_, scalars_.data(), x.data(), rows_, work, size);
        });
    }

    [[nodiscard]] Dense substitute(const Dense& b, bool adjoint) const {
        const auto count = static_cast<Index>(b.cols());
        Dense x = Dense::Zero(rows_, count);
        x.topRows(b.rows()) = b;
        if (kind_ == Factorization::lu) {
            LAPACK(getrs_work, getrs_work, adjoint ? conjugated : 'N', rows_, count, packed_.data(), rows_,
                   swaps_.data(), x.data(), rows_);
        } else if (kind_ == Factorization::cholesky) {
            LAPACK(potrs_work, potrs_work, 'L', rows_, count, packed_.data(), rows_, x.data(), rows_);
        } else if (adjoint != layout_.flipped) { // The solution of least norm.
            LAPACK(trtrs_work, trtrs_work, 'U', conjugated, 'N', cols_, count, packed_.data(), rows_,
                   x.data(), rows_);
            rotate('N', x);
        } else {
            rotate(conjugated, x);
            LAPACK(trtrs_work, trtrs_work, 'U', 'N', 'N', cols_, count, packed_.data(), rows_, x.data(),
                   rows_);
            return x.topRows(cols_);
        }
        return x;
    }

    /// A square system gets one step of refinement in the working precision.
    Vector solve_joined(const Vector& b, Index count, bool adjoint) override {
        const BlasThreads threads(threads_for_dense(6.0 * static_cast<double>(layout_.size()) * count));
        Dense right = Eigen::Map<const Dense>(b.as<T>()->data(), b.size() / count, count);
        Dense x = substitute(right, adjoint);
        if (kind_ != Factorization::qr && !adjoint) {
            right.noalias() -= a_ * x;
            x += substitute(right, false);
        }
        return to_vector(x);
    }

    FactorSet extract(const Matrix& /*a*/, Count most_entries) override {
        FactorSet set = layout_.describe();
        Dense left = packed_.template triangularView<Eigen::Lower>();
        {
            const BlasThreads threads(threads_for_dense(set.flops));
            Dense difference = a_;
            Dense right = packed_.topRows(cols_).template triangularView<Eigen::Upper>();
            if (kind_ == Factorization::lu) {
                set.order.rows = identity_permutation(rows_);
                for (Index i = 0; i < rows_; ++i) {
                    std::swap(set.order.rows[i], set.order.rows[swaps_[i] - 1]);
                }
                LAPACK(laswp_work, laswp_work, cols_, difference.data(), rows_, 1, rows_, swaps_.data(), 1);
                left.diagonal().setOnes();
            } else if (kind_ == Factorization::qr) {
                left.setIdentity();
                rotate('N', left);
                Dense gram = Dense::Identity(cols_, cols_);
                gram.noalias() -= Dense(left.adjoint()) * left;
                set.orthogonality = norm(to_vector(gram));
            } else {
                right = left.adjoint();
            }
            difference.noalias() -= left * right;
            set.error = {norm(to_vector(difference)) / norm(to_vector(a_))};
        }
        if (set.nnz <= most_entries) {
            set.parts =
                layout_.parts(to_vector(packed_), kind_ == Factorization::qr ? to_vector(left) : Vector());
        }
        return set;
    }

    DenseLayout layout_;
    Factorization kind_ = layout_.method->factorization;
    Index rows_ = layout_.rows;
    Index cols_ = layout_.cols;
    Dense a_;
    Dense packed_;
    std::vector<lapack_int> swaps_ = std::vector<lapack_int>(cols_);
    std::vector<T> scalars_ = std::vector<T>(cols_); ///< Of QR's reflectors.
};

#undef LAPACK

} // namespace

std::shared_ptr<Decomposition> factor_densely(const Matrix& a, const DirectSettings& settings,
                                              const Monitor& monitor) {
    return make_typed<DenseFactor>(a, settings, monitor);
}

} // namespace sparsescope
