#include "engine/backend/cpu/cpu_backend.hpp"
#include "engine/core/abandon.hpp"
#include "engine/device/cpu/eigen_product.hpp"
#include "engine/device/cpu/host_matrices.hpp"

namespace sparsescope {
namespace {

constexpr std::string_view eigen_kernel = "eigen";

class HostStorageOperations final : public StorageOperations {
public:
    explicit HostStorageOperations(HostMatrices& matrices) : matrices_(matrices) {}

    double copy_bandwidth() override {
        HostSpace space;
        const Count bytes = std::min(Count{256} << 20, available_memory() / 8);
        const std::shared_ptr<char> memory = space.scratch<char>(2 * bytes);
        space.clear(memory.get(), 2 * bytes);
        return sample_bandwidth(bytes, [&](int repeats) {
            for (int repeat = 0; repeat < repeats; ++repeat) {
                space.copy_in(memory.get() + bytes, memory.get(), bytes);
            }
        });
    }

    [[nodiscard]] std::vector<std::string_view> kernels(const Storage& storage,
                                                        const ProductShape& shape) const override {
        return storage.format == Format::csr && !shape.selected ? std::vector{own_kernel, eigen_kernel}
                                                                : std::vector{own_kernel};
    }

    ArraySet arrays(const Matrix& a, const StorageJob& job, Timings& timings,
                    const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            return matrices_.stored<T>(a, job.storage, timings, monitor)->set;
        });
    }

    Matrix restore(const Matrix& a, const StorageJob& job, Timings& timings,
                   const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto form = matrices_.stored<T>(a, job.storage, timings, monitor);
            return timings.measure(Phase::verify, [&] { return HostStorage<T>::restore(*form, a.as<T>()); });
        });
    }

    NonzeroCounts count_nonzeros(const Matrix& a, Timings& /*timings*/, const Monitor& /*monitor*/) override {
        NonzeroCounts counts{Buffer<Index>(a.rows(), 0), Buffer<Index>(a.cols(), 0)};
        a.visit([&]<class T>(const Csr<T>& csr) {
            for (Index row = 0; row < a.rows(); ++row) {
                view_of(csr).walk(row, [&](Index i, Index j, T value, Count /*slot*/) {
                    counts.by_row[i] += value != T{} ? 1 : 0;
                    counts.by_column[j] += value != T{} ? 1 : 0;
                });
            }
        });
        return counts;
    }

    Vector expand_row(const Matrix& a, Index row, const StorageJob& job, Timings& /*timings*/,
                      const Monitor& /*monitor*/) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            Buffer<T> dense(a.cols(), T{});
            view_of(a.as<T>()).walk(row,
                                    [&](Index /*i*/, Index j, T value, Count /*slot*/) { dense[j] = value; });
            return Vector(std::move(dense));
        });
    }

    ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                           const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.x.is_complex()}, [&]<class T>() {
            const auto form = matrices_.stored<T>(a, job.storage, timings, monitor);
            const ProductShape& shape = job.shape;
            const SharedBuffer<T> x = job.x.as<T>();
            Buffer<T> y(Count{shape.y_rows(a)} * shape.vectors);
            const Product<T> product{x->data(),
                                     y.data(),
                                     shape.operation,
                                     shape.vectors,
                                     shape.x_rows(a),
                                     shape.y_rows(a),
                                     shape.selected ? shape.selected->data() : nullptr};
            const auto run = [&](int repeats) {
                for (int repeat = 0; repeat < repeats; ++repeat) {
                    if (job.kernel == eigen_kernel) {
                        EigenProduct<T>::run(std::get<CsrView<T>>(form->view), product);
                    } else {
                        HostStorage<T>::multiply(*form, product);
                    }
                }
            };
            run(1);
            std::vector<double> seconds = sample_seconds(job.samples, run, monitor);
            return ProductResult{Vector(std::move(y)), form->set.bytes(), std::move(seconds), form->seconds};
        });
    }

    Matrix gram(const Matrix& a, Operation operation, Precision precision, Timings& timings,
                const Monitor& monitor) override {
        return timings.measure(Phase::solve, [&] {
            return abandonable(monitor,
                               [=](const Monitor& /*relay*/) { return eigen_gram(a, operation, precision); });
        });
    }

private:
    HostMatrices& matrices_;
};

} // namespace

std::unique_ptr<StorageOperations> make_host_storage(HostMatrices& matrices) {
    return std::make_unique<HostStorageOperations>(matrices);
}

} // namespace sparsescope
