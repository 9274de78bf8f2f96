#include "engine/backend/cuda/cuda_backend.hpp"

#include "engine/backend/blocks_on.hpp"
#include "engine/backend/iterate.hpp"
#include "engine/device/cuda/device_executor.cuh"
#include "engine/krylov/cuda/library_krylov.hpp"

namespace sparsescope::gpu {
namespace {

/// With cuBLAS's loop, the executor serves only to apply the operators.
template <class T>
IterationEnd drive_on_device(Context& context, krylov::System<DeviceExecutor<T>>& system) {
    if (!system.iteration.by_cublas) {
        return krylov::drive(system);
    }
    const auto multiply = [&](const T* in, T* out) { system.multiply(native(in), native(out)); };
    const auto precondition = [&](const T* in, T* out) {
        system.executor.follow_foreign_work();
        return reinterpret_cast<const T*>(system.precondition(native(in), native(out)));
    };
    const IterationEnd end = LibraryKrylov<T>{context,
                                              system.size(),
                                              reinterpret_cast<T*>(system.b.data()),
                                              reinterpret_cast<T*>(system.x.data()),
                                              multiply,
                                              precondition,
                                              system.iteration,
                                              system.executor.monitor.stop}
                                 .run();
    context.synchronize();
    return end;
}

template <class T>
class DeviceBlocks final : public BlocksOn<DeviceExecutor<T>> {
    using Base = BlocksOn<DeviceExecutor<T>>;
    using Vectors = VectorBlock<T>;

public:
    using Base::Base;

    void inner(Vectors a, Vectors b, Vectors c) override {
        if (!c.empty()) {
            const Array<T> product = this->zeros(Count{c.rows} * c.cols);
            multiply(a, Operation::adjoint, b, T(0), {product.data(), c.rows, c.cols});
            context().copy_to_host(c.values, product.data(), product.bytes());
        }
    }

    void combine(Vectors a, Vectors mixture, T kept, Vectors c) override {
        if (!mixture.empty()) {
            const Array<T> there =
                this->upload_with_room(Buffer<T>(mixture.values, mixture.col(mixture.cols)));
            multiply(a, Operation::plain, {there.data(), mixture.rows, mixture.cols}, kept, c);
        }
    }

    typename Base::Product product_with(const Matrix& a) override {
        return [this, csr = this->executor().resident(a)](Vectors x, Vectors y) {
            OwnProducts<T>::multiply_block(
                context(), csr->view(), {x.values, y.values, Operation::plain, x.cols, x.stride, y.stride});
            this->executor().follow_foreign_work();
        };
    }

private:
    Context& context() { return this->executor().context(); }

    void multiply(Vectors a, Operation operation, Vectors b, T kept, Vectors c) {
        this->executor().cache().with_room([&] { return context().blas(); });
        Blas<T>{context()}.multiply(T(1), a, operation, b, kept, c);
        this->executor().follow_foreign_work();
    }
};

class DeviceIterative final : public IterativeSolvers {
public:
    explicit DeviceIterative(DeviceMatrices& matrices) : matrices_(matrices) {}

    FactorOutput factor(const Matrix& a, const PreconditionerJob& job, Timings& timings,
                        const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            DeviceExecutor<T> executor(matrices_, timings, monitor);
            return factor_on(executor, a, job);
        });
    }

    void with_preconditioner(const Matrix& a, const PreconditionerJob& job, Timings& timings,
                             const Monitor& monitor,
                             const std::function<void(const Preconditioning&)>& use) override {
        dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            DeviceExecutor<T> executor(matrices_, timings, monitor);
            precondition_on<DeviceBlocks>(executor, a, job, use);
        });
    }

    KrylovResult iterate(const Matrix& a, const KrylovJob& job, Timings& timings,
                         const Monitor& monitor) override {
        return dispatch({job.preconditioner.precision, a.is_complex() || job.b.is_complex()}, [&]<class T>() {
            DeviceExecutor<T> executor(matrices_, timings, monitor);
            return iterate_on(executor, a, job,
                              std::bind_front(drive_on_device<T>, std::ref(matrices_.context)));
        });
    }

    std::optional<ResidualSweep> sweep_residual(const Matrix& a, const Vector& x, const Vector& b,
                                                SweepUnits units) override {
        const auto sweep = [&]<class T>() -> std::optional<ResidualSweep> {
            const auto csr =
                matrices_.cache.find_if<DeviceCsr<T>>(a, [](const auto& /*any*/) { return true; });
            if (!csr || 4 * Count{sizeof(T)} * (Count{a.rows()} + a.cols()) > free_device_memory()) {
                return std::nullopt;
            }
            return sweep_on_device(matrices_.context, csr->view(), *x.as<T>(), *b.as<T>(), units);
        };
        return a.is_complex() || x.is_complex() || b.is_complex() ? sweep.operator()<Complex>()
                                                                  : sweep.operator()<double>();
    }

private:
    DeviceMatrices& matrices_;
};

} // namespace

std::unique_ptr<IterativeSolvers> make_device_iterative(DeviceMatrices& matrices) {
    return std::make_unique<DeviceIterative>(matrices);
}

} // namespace sparsescope::gpu
