#include "engine/krylov/cuda/library_krylov.hpp"

#include "engine/device/cuda/dense_api.hpp"
#include "engine/krylov/gmres.hpp"

namespace sparsescope::gpu {
namespace {

template <class T>
class Run {
public:
    explicit Run(const LibraryKrylov<T>& job)
        : job_(job),
          blas_{job.context},
          size_(job.size),
          history_(job.iteration.limit),
          state_{.limit = job.iteration.limit, .target = job.iteration.target, .history = history_.data()},
          w_(size_),
          z_(size_) {}

    IterationEnd cocg() {
        T* const r = job_.b;
        const DeviceArray<T> p = job_.context.template zeros<T>(size_);
        while (state_.running()) {
            const T* const z = job_.precondition(r, z_.data());
            const Wide<T> rho = blas_.dot(size_, r, z);
            const VendorScalar<T> beta =
                aligned(scalar_cast<T>(state_.iteration > 0 ? state_.divide(rho, state_.rho) : 0));
            state_.rho = rho;
            check(BLAS(scal)(job_.context.blas(), size_, &beta, vendor(p.data()), 1), doing);
            blas_.add(size_, T(1), z, p.data());
            job_.multiply(p.data(), w_.data());
            const T alpha = scalar_cast<T>(state_.divide(rho, blas_.dot(size_, p.data(), w_.data())));
            if (state_.running()) {
                blas_.add(size_, alpha, p.data(), job_.x);
                blas_.add(size_, -alpha, w_.data(), r);
                record(blas_.norm(size_, r));
            }
        }
        return {state_.outcome, state_.iteration};
    }

    IterationEnd gmres() {
        const int restart = krylov::cycle_length(job_.iteration, size_);
        const DeviceArray<T> basis(Count{size_} * restart);
        Buffer<Wide<T>> packed(restart * (restart + 1) / 2);
        Buffer<Wide<T>> g(restart + 1);
        Buffer<Wide<T>> sine(restart);
        Buffer<double> cosine(restart);
        const krylov::gmres::Projection<T> projection{packed.data(), g.data(), sine.data(), cosine.data()};
        coefficients_ = DeviceArray<T>(2 * restart);
        while (state_.running()) {
            const int columns = cycle(basis.data(), restart, projection);
            if (columns > 0) {
                update_solution({basis.data(), size_, columns}, packed, g);
            }
        }
        return {state_.outcome, state_.iteration};
    }

private:
    static constexpr const char* doing = "iterating";

    void record(double residual_norm) {
        const int before = state_.iteration;
        state_.record(residual_norm);
        const bool wanted =
            !job_.iteration.on_norms ||
            job_.iteration.on_norms(std::span(history_).subspan(before, state_.iteration - before));
        if (state_.running() && (job_.stop.stop_requested() || !wanted)) {
            state_.outcome = wanted ? StopReason::cancelled : StopReason::given_up;
        }
    }

    /// Returns how many columns it completed.
    int cycle(T* basis, int restart, const krylov::gmres::Projection<T>& projection) {
        job_.multiply(job_.x, w_.data());
        blas_.scale(size_, -1, w_.data());
        blas_.add(size_, T(1), job_.b, w_.data());
        double norm = blas_.norm(size_, w_.data());
        projection.g[0] = norm;
        state_.outcome = norm <= state_.target ? StopReason::converged : StopReason::running;
        int j = 0;
        for (; j < restart && state_.running(); ++j) {
            T* const v = basis + Count{j} * size_;
            blas_.copy(size_, w_.data(), v);
            blas_.scale(size_, 1 / norm, v);
            job_.multiply(job_.precondition(v, z_.data()), w_.data());
            orthogonalise({basis, size_, j + 1}, projection.column(j));
            norm = blas_.norm(size_, w_.data());
            if (!is_finite(norm) || !projection.rotate_in(j, norm)) {
                state_.outcome = is_finite(norm) ? StopReason::zero_divisor : StopReason::not_finite;
                break;
            }
            record(std::abs(projection.g[j + 1]));
        }
        return j;
    }

    /// Classical Gram-Schmidt, twice, which is as stable as the modified form.
    void orthogonalise(VectorBlock<T> basis, Wide<T>* h) {
        const VectorBlock<T> w{w_.data(), size_, 1};
        for (const Index first : {0, basis.cols}) {
            const VectorBlock<T> shares{coefficients_.data() + first, basis.cols, 1};
            blas_.multiply(T(1), basis, Operation::adjoint, w, T(0), shares);
            blas_.multiply(T(-1), basis, Operation::plain, shares, T(1), w);
        }
        const Buffer<T> shares = job_.context.download(coefficients_.data(), 2 * basis.cols);
        std::transform(shares.begin(), shares.begin() + basis.cols, shares.begin() + basis.cols, h,
                       std::plus{});
    }

    /// x += M⁻¹ V R⁻¹ g
    void update_solution(VectorBlock<T> basis, const Buffer<Wide<T>>& packed, const Buffer<Wide<T>>& g) {
        const auto upload = [&](const Buffer<Wide<T>>& values, Index count) {
            Buffer<T> narrowed(count);
            std::transform(values.begin(), values.begin() + count, narrowed.begin(), scalar_cast<T, Wide<T>>);
            return job_.context.upload(narrowed);
        };
        const DeviceArray<T> r = upload(packed, basis.cols * (basis.cols + 1) / 2);
        const DeviceArray<T> y = upload(g, basis.cols);
        check(BLAS(tpsv)(job_.context.blas(), CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                         basis.cols, vendor(r.data()), vendor(y.data()), 1),
              doing);
        blas_.multiply(T(1), basis, Operation::plain, {y.data(), basis.cols, 1}, T(0), {w_.data(), size_, 1});
        blas_.add(size_, T(1), job_.precondition(w_.data(), z_.data()), job_.x);
        job_.context.synchronize();
    }

    const LibraryKrylov<T>& job_;
    Blas<T> blas_;
    Index size_;
    Buffer<double> history_;
    krylov::State<T> state_;
    DeviceArray<T> w_;
    DeviceArray<T> z_;
    DeviceArray<T> coefficients_;
};

} // namespace

template <class T>
IterationEnd LibraryKrylov<T>::run() const {
    return iteration.method->name == "cocg" ? Run<T>(*this).cocg() : Run<T>(*this).gmres();
}

SPARSESCOPE_INSTANTIATE(LibraryKrylov)

} // namespace sparsescope::gpu
