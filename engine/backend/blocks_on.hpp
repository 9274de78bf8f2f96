#pragma once

#include "engine/core/random.hpp"
#include "engine/linalg/block_algebra.hpp"
#include "engine/linalg/passes.hpp"
#include "engine/linalg/residual_sweep.hpp"

// The part of BlockAlgebra that is written once for the executors of both devices.
namespace sparsescope {
namespace krylov {

/// Sets the state's alpha to the sum of the magnitudes of diag(scales) r.
template <class T>
struct MeasureScaled {
    static constexpr int sum_count = 1;
    const double* scales;
    const T* r;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        sums[0] += (scales != nullptr ? scales[i] : 1) * abs1(r[i]);
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& state, const double* sums) const {
        state.alpha = make_scalar<T>(sums[0] > 0 ? sums[0] : 1);
    }
};

/// x = diag(scales) x, over or times the state's alpha.
template <class T>
struct Rescale {
    static constexpr int sum_count = 0;
    const double* scales;
    bool divides;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        const double size = real_part(state.alpha);
        x[i] = times((scales != nullptr ? scales[i] : 1) * (divides ? 1 / size : size), x[i]);
    }
};

template <class T>
struct Draw {
    static constexpr int sum_count = 0;
    const double* sizes;
    Count first_number;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        x[i] = make_scalar<T>(std::sqrt(sizes[i]) * (2 * uniform(1, first_number + i) - 1));
    }
};

template <class T>
struct ModeResidual {
    static constexpr int sum_count = 3;
    const T* x;
    const T* ax;
    const T* mx;
    double value;
    const double* a_sizes;
    const double* m_sizes;
    double mass_weight;
    T* r;
    double* totals;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        r[i] = ax[i] - times(value, mx[i]);
        const double size = a_sizes[i] + mass_weight * m_sizes[i];
        const double weight = size > 0 ? 1 / std::sqrt(size) : 0;
        sums[0] += a_sizes[i] * squared_magnitude(x[i]);
        sums[1] += squared_magnitude(times(weight, r[i]));
        sums[2] += squared_magnitude(times(weight, mx[i]));
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& /*state*/, const double* sums) const {
        for (int k = 0; k < sum_count; ++k) {
            totals[k] = sums[k];
        }
    }
};

} // namespace krylov

/// Each device adds the products, dense and sparse.
template <class Executor>
class BlocksOn : public BlockAlgebra<typename Executor::HostScalar> {
    using T = typename Executor::HostScalar;
    using Scalar = typename Executor::Scalar;

public:
    BlocksOn(Executor& executor, const Operator<Executor>& inverse)
        : executor_(executor), inverse_(inverse) {}

    Array<T> zeros(Count count) final {
        return executor_.cache().with_room([&] { return executor_.template zeros<T>(count); });
    }
    Array<double> upload(const Buffer<double>& values) final { return upload_with_room(values); }
    Buffer<T> download(const Array<T>& array) final { return executor_.download(array); }

    void draw(const double* sizes, VectorBlock<T> block) final {
        for (Index k = 0; k < block.cols; ++k) {
            executor_.run(krylov::Draw<Scalar>{sizes, Count{k} * block.rows, in_passes(block.col(k))},
                          block.rows);
        }
    }

    std::vector<ResidualNorms> find_residuals(const BlockResiduals<T>& block) final {
        using Pass = krylov::ModeResidual<Scalar>;
        const Array<double> totals = executor_.template zeros<double>(Count{Pass::sum_count} * block.x.cols);
        for (Index k = 0; k < block.x.cols; ++k) {
            executor_.run(Pass{in_passes(block.x.col(k)), in_passes(block.ax.col(k)),
                               in_passes(block.mx.col(k)), block.values[k], block.a_sizes, block.m_sizes,
                               block.mass_weights[k], in_passes(block.r.col(k)),
                               totals.data() + Pass::sum_count * k},
                          block.x.rows);
        }
        const Buffer<double> sums = executor_.download(totals);
        std::vector<ResidualNorms> norms;
        for (std::size_t at = 0; at < sums.size(); at += Pass::sum_count) {
            norms.push_back({sums[at], std::sqrt(sums[at + 1]), std::sqrt(sums[at + 2])});
        }
        return norms;
    }

    // A preconditioner in single precision expects a residual whose size is about 1.
    void precondition(const double* before, T* r, const double* after, T* z) final {
        executor_.run(krylov::MeasureScaled<Scalar>{before, in_passes(r)}, inverse_.rows());
        executor_.run(krylov::Rescale<Scalar>{before, true, in_passes(r)}, inverse_.rows());
        inverse_.apply(executor_, in_passes(r), in_passes(z));
        executor_.run(krylov::Rescale<Scalar>{after, false, in_passes(z)}, inverse_.rows());
    }

protected:
    [[nodiscard]] Executor& executor() const { return executor_; }
    static Scalar* in_passes(T* values) { return reinterpret_cast<Scalar*>(values); }

    template <class U>
    Array<U> upload_with_room(const Buffer<U>& values) {
        return executor_.cache().with_room([&] { return executor_.upload(values); });
    }

private:
    Executor& executor_;
    const Operator<Executor>& inverse_;
};

} // namespace sparsescope
