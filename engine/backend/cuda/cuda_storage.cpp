#include "engine/backend/cuda/cuda_backend.hpp"
#include "engine/device/cuda/dense_api.hpp"
#include "engine/device/cuda/device_product.hpp"
#include "engine/device/cuda/kernels.hpp"
#include "engine/device/cuda/library.hpp"

namespace sparsescope::gpu {
namespace {

class DeviceStorageOperations final : public StorageOperations {
public:
    explicit DeviceStorageOperations(DeviceMatrices& matrices)
        : matrices_(matrices), context_(matrices.context) {}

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
        ArraySet set = dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            return matrices_.stored<T>(a, job.storage, timings, monitor)->set;
        });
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
            const auto form = matrices_.stored<T>(a, job.storage, timings, monitor);
            const SharedCsr<T> csr = matrices_.resident<T>(a, timings, monitor);
            return timings.measure(Phase::verify, [&] {
                return assemble(matrices_.cache.with_room(
                    [&] { return DeviceStorage<T>::entries(context_, *form, csr->view()); }));
            });
        });
    }

    NonzeroCounts count_nonzeros(const Matrix& a, Timings& timings, const Monitor& monitor) override {
        return dispatch({Precision::float64, a.is_complex()}, [&]<class T>() {
            const auto form = matrices_.stored<T>(a, {Format::dense}, timings, monitor);
            return timings.measure(Phase::analysis, [&] {
                return LibraryConvert<T>::count_nonzeros(context_, std::get<DenseView<T>>(form->view));
            });
        });
    }

    Vector expand_row(const Matrix& a, Index row, const StorageJob& job, Timings& timings,
                      const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto form = matrices_.stored<T>(a, job.storage, timings, monitor);
            const DeviceArray<T> dense =
                matrices_.cache.with_room([&] { return context_.zeros<T>(a.cols()); });
            Kernels<T>::expand_row(context_, std::get<EllView<T>>(form->view), row, dense.data());
            return timings.measure(Phase::download, [&] { return Vector(context_.download(dense)); });
        });
    }

    ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                           const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.x.is_complex()}, [&]<class T>() {
            const auto form = matrices_.stored<T>(a, job.storage, timings, monitor);
            const ProductShape& shape = job.shape;
            const DeviceArray<T> x = matrices_.cache.with_room([&] {
                return context_.zeros<T>(padded_length(job.storage, shape.x_rows(a)) * shape.vectors);
            });
            const DeviceArray<T> y = matrices_.cache.with_room([&] {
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

    Matrix gram(const Matrix& a, Operation operation, Precision precision, Timings& timings,
                const Monitor& monitor) override {
        return dispatch({precision, a.is_complex()}, [&]<class T>() {
            const auto form = matrices_.stored<T>(a, {Format::dense}, timings, monitor);
            return matrices_.cache.with_room(
                [&] { return dense_gram(context_, std::get<DenseView<T>>(form->view), operation, timings); });
        });
    }

private:
    DeviceMatrices& matrices_;
    Context& context_;
};

} // namespace

std::unique_ptr<StorageOperations> make_device_storage(DeviceMatrices& matrices) {
    return std::make_unique<DeviceStorageOperations>(matrices);
}

} // namespace sparsescope::gpu
