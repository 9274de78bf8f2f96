#include "engine/backend/cuda/dense_gram.hpp"
#include "engine/backend/cuda/device_krylov.hpp"
#include "engine/backend/cuda/device_product.hpp"
#include "engine/backend/cuda/device_storage.hpp"
#include "engine/backend/cuda/device_sweep.hpp"
#include "engine/backend/cuda/device_tableau.hpp"
#include "engine/backend/cuda/direct/cudss_api.hpp"
#include "engine/backend/cuda/direct/device_direct.hpp"
#include "engine/backend/cuda/kernels.hpp"
#include "engine/backend/cuda/library_convert.hpp"
#include "engine/backend/gpu_module.hpp"
#include "engine/backend/sampling.hpp"
#include "engine/core/cache.hpp"
#include "engine/core/text.hpp"
#include "engine/storage/choice.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope::gpu {
namespace {

GpuSpeed peak_speed(const cudaDeviceProp& gpu) {
    const auto attribute = [](cudaDeviceAttr which) {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, 0), "describing itself");
        return static_cast<double>(std::max(value, 1));
    };
    // Up to the A100, a multiprocessor has 64 single-precision lanes. Each does a multiply-add in a cycle.
    const int lanes = gpu.major * 10 + gpu.minor <= 80 ? 64 : 128;
    const double single_flops = 2e3 * attribute(cudaDevAttrClockRate) * lanes * gpu.multiProcessorCount;
    return {single_flops / attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio), single_flops,
            2e3 * attribute(cudaDevAttrMemoryClockRate) * gpu.memoryBusWidth / 8};
}

class CudaBackend final : public Backend {
public:
    [[nodiscard]] DeviceInfo info() const override {
        const cudaDeviceProp& gpu = context_.properties();
        return {true,
                gpu.name,
                static_cast<Count>(gpu.totalGlobalMem),
                fmt::format("compute capability {}.{}, CUDA {}.{}", gpu.major, gpu.minor,
                            CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10),
                0,
                speed_};
    }

    [[nodiscard]] Count free_memory() const override { return free_device_memory() + cache_.bytes(); }

    void prune() override { cache_.prune(); }

    [[nodiscard]] bool is_lost() const override {
        return cudaStreamSynchronize(context_.stream()) != cudaSuccess;
    }

    double copy_bandwidth() override {
        const Count bytes = std::min(Count{1} << 30, free_device_memory() / 4);
        const DeviceArray<char> memory(2 * bytes);
        // Zeros would flatter a memory system that compresses.
        check(cudaMemsetAsync(memory.data(), 0x5B, bytes, context_.stream()), "copying");
        return sample_bandwidth(bytes, [&](int repeats) {
            for (int repeat = 0; repeat < repeats; ++repeat) {
                context_.copy_within(memory.data() + bytes, memory.data(), bytes);
            }
            context_.synchronize();
        });
    }

    [[nodiscard]] std::vector<std::string_view> kernels(const Storage& storage,
                                                        const ProductShape& shape) const override {
        return device_kernels(storage, shape);
    }

    ArraySet arrays(const Matrix& a, const StorageJob& job, Timings& timings,
                    const Monitor& monitor) override {
        ArraySet set = dispatch({job.precision, a.is_complex()},
                                [&]<class T>() { return form_of<T>(a, job.storage, timings, monitor)->set; });
        set.workspace.reset();
        for (NamedArray& array : set.arrays) {
            const std::shared_ptr<char> host = HostSpace().scratch<char>(array.bytes());
            timings.measure(Phase::download,
                            [&] { context_.copy_to_host(host.get(), array.data.get(), array.bytes()); });
            array.data = host;
        }
        return set;
    }

    Matrix restore(const Matrix& a, const StorageJob& job, Timings& timings,
                   const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, job.storage, timings, monitor);
            const SharedCsr<T> csr = resident<T>(a, timings, monitor)();
            return timings.measure(Phase::verify, [&] {
                return assemble(cache_.with_room(
                    [&] { return DeviceStorage<T>::entries(context_, *form, csr->view()); }));
            });
        });
    }

    NonzeroCounts count_nonzeros(const Matrix& a, Timings& timings, const Monitor& monitor) override {
        return dispatch({Precision::float64, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, {Format::dense}, timings, monitor);
            return timings.measure(Phase::analysis, [&] {
                return LibraryConvert<T>::count_nonzeros(context_, std::get<DenseView<T>>(form->view));
            });
        });
    }

    Vector expand_row(const Matrix& a, Index row, const StorageJob& job, Timings& timings,
                      const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, job.storage, timings, monitor);
            const DeviceArray<T> dense = cache_.with_room([&] { return context_.zeros<T>(a.cols()); });
            Kernels<T>::expand_row(context_, std::get<EllView<T>>(form->view), row, dense.data());
            return download(dense, timings);
        });
    }

    ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                           const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.x.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, job.storage, timings, monitor);
            const ProductShape& shape = job.shape;
            const DeviceArray<T> x = cache_.with_room([&] {
                return context_.zeros<T>(padded_length(job.storage, shape.x_rows(a)) * shape.vectors);
            });
            const DeviceArray<T> y = cache_.with_room([&] {
                return context_.zeros<T>(padded_length(job.storage, shape.y_rows(a)) * shape.vectors);
            });
            timings.measure(Phase::upload, [&] {
                const SharedBuffer<T> host = job.x.as<T>();
                for (Count v = 0; v < shape.vectors; ++v) {
                    context_.copy_to_device(x.data() + v * (x.size() / shape.vectors),
                                            host->data() + v * shape.x_rows(a),
                                            shape.x_rows(a) * Count{sizeof(T)});
                }
            });
            const Multiplier<T> multiplier = prepare_product(context_, *form, shape, job.kernel);
            const auto run = [&](int repeats) {
                for (int repeat = 0; repeat < repeats; ++repeat) {
                    multiplier(x.data(), y.data());
                }
                context_.synchronize();
            };
            run(1);
            std::vector<double> seconds = sample_seconds(job.samples, run, monitor);
            Buffer<T> host(Count{shape.y_rows(a)} * shape.vectors);
            timings.measure(Phase::download, [&] {
                for (Count v = 0; v < shape.vectors; ++v) {
                    context_.copy_to_host(host.data() + v * shape.y_rows(a),
                                          y.data() + v * (y.size() / shape.vectors),
                                          shape.y_rows(a) * Count{sizeof(T)});
                }
            });
            return ProductResult{Vector(std::move(host)), form->set.bytes(), std::move(seconds),
                                 form->seconds};
        });
    }

    FactorOutput factor(const Matrix& a, const FactorJob& job, Timings& timings,
                        const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.settings, timings, monitor);
            return timings.measure(Phase::download, [&] {
                return FactorOutput{factor->report(),
                                    factor->report().succeeded ? factor->combined(a) : Matrix(),
                                    factor->bytes()};
            });
        });
    }

    KrylovResult iterate(const Matrix& a, const KrylovJob& job, Timings& timings,
                         const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.b.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.preconditioner, timings, monitor);
            KrylovResult result{{StopReason::bad_pivot}, factor->report()};
            if (!result.factor.succeeded) {
                return result;
            }
            const auto form = job.storage ? form_of<T>(a, *job.storage, timings, monitor)
                                          : form_for_solving<T>(a, timings, monitor);
            result.storage = form->storage;
            const auto adjoint = job.adjoint ? form_of<T>(*job.adjoint, {}, timings, monitor) : nullptr;
            const auto multiplier = [&](const StoredMatrix<T>& of, const Matrix& matrix) {
                return timings.measure(Phase::analysis, [&] {
                    return prepare_product(context_, of, {},
                                           kernel_for_solving(of.storage, matrix.pattern()));
                });
            };
            cache_.with_room([&] {
                const DeviceSystem<T> system{*form,
                                             multiplier(*form, a),
                                             adjoint ? multiplier(*adjoint, *job.adjoint) : nullptr,
                                             *factor,
                                             upload<T>(job.b, timings),
                                             context_.zeros<T>(a.cols())};
                monitor.report("Solving");
                result.end = timings.measure(Phase::solve, [&] {
                    return iterate_on_device(context_, system, job.iteration, monitor.stop);
                });
                result.x = download(system.x, timings);
            });
            return result;
        });
    }

    std::optional<ResidualSweep> sweep_residual(const Matrix& a, const Vector& x, const Vector& b,
                                                SweepUnits units) override {
        const auto sweep = [&]<class T>() -> std::optional<ResidualSweep> {
            const auto csr = cache_.find_if<DeviceCsr<T>>(a, [](const auto& /*any*/) { return true; });
            if (!csr || 4 * Count{sizeof(T)} * (Count{a.rows()} + a.cols()) > free_device_memory()) {
                return std::nullopt;
            }
            return sweep_on_device(context_, csr->view(), *x.as<T>(), *b.as<T>(), units);
        };
        return a.is_complex() || x.is_complex() || b.is_complex() ? sweep.operator()<Complex>()
                                                                  : sweep.operator()<double>();
    }

    [[nodiscard]] std::string why_not_direct(Method method) const override {
        if (is_dense(method) || method == Method::triangular) {
            return {};
        }
        return method == Method::qr ? "Sparse QR has no form for the GPU." : cudss::why_absent();
    }

    std::shared_ptr<Decomposition> decompose(const Matrix& a, const DirectSettings& settings,
                                             Timings& timings, const Monitor& monitor) override {
        const Decomposer decomposer = is_dense(settings.method)               ? factor_by_cusolver
                                      : settings.method == Method::triangular ? prepare_sweeps
                                                                              : factor_by_cudss;
        return decompose_once(cache_, decomposer, a, settings, timings, monitor);
    }

    [[nodiscard]] std::shared_ptr<Decomposition> kept_decomposition(const Matrix& a,
                                                                    Precision precision) const override {
        return find_decomposition(cache_, a, precision);
    }

    std::vector<DenseStep> reduce_stepwise(const Matrix& a, Reduction reduction, Precision precision,
                                           Timings& timings, const Monitor& monitor) override {
        return dispatch({precision, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, {Format::dense}, timings, monitor);
            const auto tableau = make_tableau(context_, std::get<DenseView<T>>(form->view));
            return timings.measure(Phase::factor, [&] {
                return Stepwise<T>::run(*tableau, a.rows(), a.cols(), reduction, monitor);
            });
        });
    }

    Matrix gram(const Matrix& a, Operation operation, Precision precision, Timings& timings,
                const Monitor& monitor) override {
        return dispatch({precision, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, {Format::dense}, timings, monitor);
            return cache_.with_room(
                [&] { return dense_gram(context_, std::get<DenseView<T>>(form->view), operation, timings); });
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
    std::shared_ptr<StoredMatrix<T>> form_of(const Matrix& a, const Storage& storage, Timings& timings,
                                             const Monitor& monitor) {
        return cache_.get<StoredMatrix<T>>(a, storage_name(storage), [&] {
            const SharedCsr<T> csr = resident<T>(a, timings, monitor)();
            if (storage.format !=
                Format::packed) { // It has no padding, and its forecast would outlast its conversion.
                timings.measure(Phase::analysis,
                                [&] { require_fit(a, storage, scalar_type_of<T>, free_device_memory()); });
            }
            const auto blocks = cache_.find_if<StoredMatrix<T>>(
                a, [&](const StoredMatrix<T>& other) { return can_reblock(other, storage, a.nnz()); });
            monitor.report("Converting");
            return timings.measure(Phase::convert, [&] {
                return std::make_shared<StoredMatrix<T>>(
                    blocks ? DeviceStorage<T>::reblock(context_, *blocks, storage)
                           : DeviceStorage<T>::build(context_, csr, a.pattern(), storage));
            });
        });
    }

    template <class T>
    std::shared_ptr<StoredMatrix<T>> form_for_solving(const Matrix& a, Timings& timings,
                                                      const Monitor& monitor) {
        const auto diagonals = cache_.get<SolvingDiagonals<T>>(a, {}, [&] {
            const SharedCsr<T> csr = resident<T>(a, timings, monitor)();
            const auto build = [&](const Storage& storage, Count budget) {
                return DeviceStorage<T>::build(context_, csr, a.pattern(), storage, budget);
            };
            return timings.measure(Phase::convert, [&] {
                return std::make_shared<SolvingDiagonals<T>>(a, free_device_memory(), build);
            });
        });
        if (diagonals->form) {
            return {diagonals, &*diagonals->form};
        }
        // With a thread for each row, packed slices need rows enough to fill the GPU, and they gain only from
        // near columns.
        constexpr Index enough_rows = 1'000'000;
        const bool gains = a.rows() >= enough_rows && near_share(a.pattern()) >= 0.5;
        const bool fits = 2 * Count{a.nnz()} * Count{sizeof(T) + sizeof(Index)} <
                          free_memory() - resident<T>(a, timings, monitor)()->bytes();
        return form_of<T>(a, {gains && fits ? Format::packed : Format::csr}, timings, monitor);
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
    GpuSpeed speed_ = peak_speed(context_.properties());
    MatrixCache cache_{free_device_memory() / 2};
};

Backend* create_backend() {
    return std::make_unique<CudaBackend>().release();
}

} // namespace
} // namespace sparsescope::gpu

extern "C" [[gnu::visibility("default")]] const sparsescope::ModuleEntry sparsescope_module{
    sparsescope::engine_build_id, sparsescope::gpu::create_backend};
