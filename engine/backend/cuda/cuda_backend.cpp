#include "engine/backend/cuda/device_krylov.hpp"
#include "engine/backend/gpu_module.hpp"
#include "engine/backend/sampling.hpp"
#include "engine/core/cache.hpp"
#include "engine/core/text.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope::gpu {
namespace {

class CudaBackend final : public Backend {
public:
    [[nodiscard]] DeviceInfo info() const override {
        const cudaDeviceProp& gpu = context_.properties();
        return {true, gpu.name, static_cast<Count>(gpu.totalGlobalMem),
                fmt::format("compute capability {}.{}, CUDA {}.{}", gpu.major, gpu.minor,
                            CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)};
    }

    [[nodiscard]] Count free_memory() const override { return free_device_memory() + cache_.bytes(); }

    void prune() override { cache_.prune(); }

    ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                           const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.x.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, job.storage, timings, monitor);
            const DeviceArray<T> x = upload<T>(job.x, timings);
            const DeviceArray<T> y = cache_.with_room([&] { return context_.zeros<T>(a.rows()); });
            const auto run = [&](int repeats) {
                for (int repeat = 0; repeat < repeats; ++repeat) {
                    form->multiply(x.data(), y.data());
                }
                context_.synchronize();
            };
            run(1);
            std::vector<double> seconds = sample_seconds(job.samples, run, monitor);
            return ProductResult{download(y, timings), form->bytes(), std::move(seconds)};
        });
    }

    FactorOutput factor(const Matrix& a, const FactorJob& job, Timings& timings,
                        const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.settings, timings, monitor);
            return FactorOutput{factor->report(), download(factor->values(), timings)};
        });
    }

    KrylovResult iterate(const Matrix& a, const KrylovJob& job, Timings& timings,
                         const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.b.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.preconditioner, timings, monitor);
            KrylovResult result{{Outcome::bad_pivot}, factor->report()};
            if (!result.factor.succeeded) {
                return result;
            }
            result.storage = job.storage ? *job.storage : timings.measure(Phase::analysis, [&] {
                return storage_for_solving(a.pattern());
            });
            const auto form = form_of<T>(a, result.storage, timings, monitor);
            cache_.with_room([&] {
                const DeviceArray<T> b = upload<T>(job.b, timings);
                const DeviceArray<T> x = context_.zeros<T>(a.rows());
                monitor.report("Solving");
                result.end = timings.measure(Phase::solve, [&] {
                    return iterate_on_device(context_, *form, *factor, b, x, job.iteration, monitor.stop);
                });
                result.x = download(x, timings);
            });
            return result;
        });
    }

private:
    template <class T>
    DeviceArray<T> upload(const Vector& vector, Timings& timings) {
        return timings.measure(Phase::upload, [&] {
            return cache_.with_room([&] { return context_.upload(*vector.as<T>()); });
        });
    }

    template <class T>
    Vector download(const DeviceArray<T>& vector, Timings& timings) {
        return timings.measure(Phase::download, [&] { return Vector(context_.download(vector)); });
    }

    template <class T>
    std::function<SharedCsr<T>()> resident(const Matrix& a, Timings& timings, const Monitor& monitor) {
        return [&] {
            return cache_.get<DeviceCsr<T>>(a, {}, [&] {
                monitor.report("Uploading");
                return timings.measure(Phase::upload,
                                       [&] { return std::make_shared<DeviceCsr<T>>(context_, a.as<T>()); });
            });
        };
    }

    template <class T>
    std::shared_ptr<DeviceForm<T>> form_of(const Matrix& a, const Storage& storage, Timings& timings,
                                           const Monitor& monitor) {
        return cache_.get<DeviceForm<T>>(a, storage_name(storage), [&] {
            monitor.report("Converting");
            return make_device_form<T>(context_, a, storage, resident<T>(a, timings, monitor), timings);
        });
    }

    template <class T>
    std::shared_ptr<DeviceFactor<T>> factor_of(const Matrix& a, const FactorSettings& settings,
                                               Timings& timings, const Monitor& monitor) {
        return cache_.get<DeviceFactor<T>>(a, settings.key(), [&] {
            return std::make_shared<DeviceFactor<T>>(context_, a, settings, resident<T>(a, timings, monitor),
                                                     timings, monitor);
        });
    }

    Context context_;
    MatrixCache cache_{free_device_memory() / 2};
};

Backend* create_backend() {
    return std::make_unique<CudaBackend>().release();
}

} // namespace
} // namespace sparsescope::gpu

extern "C" [[gnu::visibility("default")]] const sparsescope::ModuleEntry sparsescope_module{
    sparsescope::engine_build_id, sparsescope::gpu::create_backend};
