#include "engine/device/cuda/device_storage.hpp"
#include "engine/direct/cuda/cusolver_api.hpp"
#include "engine/direct/cuda/device_direct.hpp"
#include "engine/direct/dense_layout.hpp"

namespace sparsescope::gpu {
namespace {

constexpr DenseTriangle lower{CUBLAS_FILL_MODE_LOWER};
constexpr DenseTriangle unit_lower{CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT};
constexpr DenseTriangle upper{CUBLAS_FILL_MODE_UPPER};

template <class T>
class DenseFactor final : public Decomposition {
public:
    DenseFactor(const Matrix& a, const DirectSettings& settings, const Monitor& monitor)
        : Decomposition(a, settings, "cuSOLVER"), layout_(a, settings, free_device_memory(), true) {
        timings_.measure(Phase::upload,
                         [&] { upload(layout_.upright(a), layout_.upright(settings.scales)); });
        monitor.report("Factoring");
        timings_.measure(Phase::factor, [&] { factor(); });
        report_.bytes = 2 * packed_.bytes();
        const DeviceArray<T> diagonal(layout_.cols);
        check(BLAS(copy)(context_.blas(), layout_.cols, vendor(packed_.data()), layout_.rows + 1,
                         vendor(diagonal.data()), 1),
              "reading the pivots");
        report_.pivots = Vector(context_.download(diagonal));
        layout_.judge_pivots(a, settings, report_);
    }

    [[nodiscard]] bool solves_adjoint() const override { return true; }

private:
    [[nodiscard]] VectorBlock<T> whole(T* values) const { return {values, layout_.rows, layout_.cols}; }
    [[nodiscard]] VectorBlock<T> a() const {
        return whole(const_cast<T*>(std::get<DenseView<T>>(form_->view).values));
    }
    [[nodiscard]] VectorBlock<T> packed() const { return whole(packed_.data()); }

    DeviceArray<T> copy_of(VectorBlock<T> block) {
        DeviceArray<T> copy(block.size());
        blas_.copy(block.size(), block.values, copy.data());
        return copy;
    }

    void upload(const Matrix& matrix, const Scales& scales) {
        form_ = DeviceStorage<T>::build(context_, std::make_shared<DeviceCsr<T>>(context_, matrix.as<T>()),
                                        matrix.pattern(), {Format::dense});
        if (scales.rows) {
            blas_.scale_lines(CUBLAS_SIDE_LEFT, *scales.rows, a());
        }
        if (scales.cols) {
            blas_.scale_lines(CUBLAS_SIDE_RIGHT, *scales.cols, a());
        }
    }

    void factor() {
        packed_ = copy_of(a());
        if (layout_.method->factorization == Factorization::lu) {
            lapack_.lu(packed(), swaps_.data());
        } else if (layout_.method->factorization == Factorization::qr) {
            lapack_.qr(packed(), scalars_.data());
        } else if (const Index failed = lapack_.cholesky(packed()); failed > 0) {
            report_.fault = Fault::not_positive_definite;
            report_.bad_pivot_row = failed - 1;
        }
    }

    void substitute(VectorBlock<T> x, bool adjoint) {
        if (layout_.method->factorization == Factorization::lu) {
            lapack_.solve_lu(packed(), swaps_.data(), adjoint, x);
        } else {
            blas_.solve(packed(), lower, Operation::plain, x);
            blas_.solve(packed(), lower, Operation::adjoint, x);
        }
    }

    /// One step of refinement in the working precision, where the residual costs no transfer. `r` holds b.
    void refine(VectorBlock<T> x, VectorBlock<T> r) {
        // Scaling the rows apart from the columns would have undone a symmetry.
        const bool mirrored = settings_.scales.rows == settings_.scales.cols;
        blas_.multiply(T(-1), a(), Operation::plain, x, T(1), r,
                       mirrored && settings_.hermitian   ? Mirror::hermitian
                       : mirrored && settings_.symmetric ? Mirror::symmetric
                                                         : Mirror::none);
        // At a norm of 1, the small residual does not underflow in the solve.
        if (const double norm = blas_.norm(r.size(), r.values); std::isnormal(static_cast<Real<T>>(norm))) {
            blas_.scale(r.size(), 1 / norm, r.values);
            substitute(r, false);
            blas_.add(x.size(), make_scalar<T>(norm), r.values, x.values);
        }
    }

    Vector solve_by_qr(const Buffer<T>& b, Index count, bool least_norm) {
        const auto resized = [count](const Buffer<T>& from, Index length) {
            const Count had = std::ssize(from) / count;
            Buffer<T> to(Count{length} * count, T{});
            for (Count k = 0; k < count; ++k) {
                std::copy_n(from.begin() + k * had, std::min<Count>(had, length), to.begin() + k * length);
            }
            return to;
        };
        const DeviceArray<T> values = context_.upload(resized(b, layout_.rows));
        const VectorBlock<T> x{values.data(), layout_.rows, count};
        if (least_norm) {
            blas_.solve(packed(), upper, Operation::adjoint, x.middle_rows(0, layout_.cols));
        }
        lapack_.rotate(packed(), scalars_.data(), !least_norm, x);
        if (!least_norm) {
            blas_.solve(packed(), upper, Operation::plain, x.middle_rows(0, layout_.cols));
        }
        return Vector(resized(context_.download(values), least_norm ? layout_.rows : layout_.cols));
    }

    Vector solve_joined(const Vector& b, Index count, bool adjoint) override {
        if (layout_.method->factorization == Factorization::qr) {
            return solve_by_qr(*b.as<T>(), count, adjoint != layout_.flipped);
        }
        const DeviceArray<T> right = context_.upload(*b.as<T>());
        const VectorBlock<T> r{right.data(), layout_.rows, count};
        const DeviceArray<T> x = copy_of(r);
        substitute({x.data(), r.rows, count}, adjoint);
        if (!adjoint) {
            refine({x.data(), r.rows, count}, r);
        }
        return Vector(context_.download(x));
    }

    /// The Frobenius norm of a Hermitian matrix, from its lower triangle. `ones` is an identity, and is
    /// spent.
    double hermitian_norm(VectorBlock<T> matrix, VectorBlock<T> ones) {
        blas_.multiply_triangle(CUBLAS_SIDE_LEFT, matrix, lower, ones, ones);
        const double triangle = blas_.norm(ones.size(), ones.values);
        const DeviceArray<T> diagonal(matrix.rows);
        check(BLAS(copy)(context_.blas(), matrix.rows, vendor(ones.values), matrix.rows + 1,
                         vendor(diagonal.data()), 1),
              "checking the factor");
        const double share = triangle > 0 ? blas_.norm(matrix.rows, diagonal.data()) / triangle : 0;
        return triangle * std::sqrt(2 - share * share);
    }

    /// |A - L L'|
    double check_cholesky(VectorBlock<T> ones, VectorBlock<T> difference) {
        const DeviceArray<T> l(ones.size());
        blas_.multiply_triangle(CUBLAS_SIDE_LEFT, packed(), lower, ones, whole(l.data()));
        blas_.gram(-1, whole(l.data()), Operation::plain, 1, difference);
        return hermitian_norm(difference, ones);
    }

    /// |P A - L U|
    double check_lu(VectorBlock<T> ones, VectorBlock<T> difference, FactorSet& set) {
        blas_.multiply_triangle(CUBLAS_SIDE_LEFT, packed(), upper, ones, ones);
        blas_.multiply_triangle(CUBLAS_SIDE_LEFT, packed(), unit_lower, ones, ones);
        lapack_.swap_rows(swaps_.data(), difference);
        blas_.add(ones.size(), T(-1), ones.values, difference.values);
        set.order.rows = identity_permutation(layout_.rows);
        for (Index i = 0; const Index other : context_.download(swaps_)) {
            std::swap(set.order.rows[i++], set.order.rows[other - 1]);
        }
        return blas_.norm(difference.size(), difference.values);
    }

    /// |A - Q R|. `q` turns from an identity into Q.
    double check_qr(VectorBlock<T> q, VectorBlock<T> difference, FactorSet& set) {
        lapack_.rotate(packed(), scalars_.data(), false, q);
        const DeviceArray<T> gram = blas_.identity(q.cols, q.cols);
        blas_.gram(1, q, Operation::adjoint, -1, {gram.data(), q.cols, q.cols});
        set.orthogonality = hermitian_norm({gram.data(), q.cols, q.cols},
                                           {blas_.identity(q.cols, q.cols).data(), q.cols, q.cols});
        const DeviceArray<T> product(q.size());
        blas_.multiply_triangle(CUBLAS_SIDE_RIGHT, packed(), upper, q, whole(product.data()));
        blas_.add(q.size(), T(-1), product.data(), difference.values);
        return blas_.norm(difference.size(), difference.values);
    }

    FactorSet extract(const Matrix& /*a*/, Count most_entries) override {
        FactorSet set = layout_.describe();
        const DeviceArray<T> ones = blas_.identity(layout_.rows, layout_.cols);
        const DeviceArray<T> copy = copy_of(a());
        const bool qr = layout_.method->factorization == Factorization::qr;
        const double difference = qr ? check_qr(whole(ones.data()), whole(copy.data()), set)
                                  : layout_.method->factorization == Factorization::lu
                                      ? check_lu(whole(ones.data()), whole(copy.data()), set)
                                      : check_cholesky(whole(ones.data()), whole(copy.data()));
        set.error = {difference / blas_.norm(a().size(), a().values)};
        if (set.nnz <= most_entries) {
            set.parts = layout_.parts(Vector(context_.download(packed_)),
                                      qr ? Vector(context_.download(ones)) : Vector());
        }
        return set;
    }

    Context context_;
    DenseLayout layout_;
    Blas<T> blas_{context_};
    Lapack<T> lapack_{context_};
    std::optional<StoredMatrix<T>> form_;
    DeviceArray<T> packed_;
    DeviceArray<Index> swaps_{layout_.cols};
    DeviceArray<T> scalars_{layout_.cols}; ///< Of QR's reflectors.
};

} // namespace

std::shared_ptr<Decomposition> factor_by_cusolver(const Matrix& a, const DirectSettings& settings,
                                                  const Monitor& monitor) {
    return make_typed<DenseFactor>(a, settings, monitor);
}

} // namespace sparsescope::gpu
