#include "engine/backend/cpu/cpu_backend.hpp"

#include "engine/backend/cpu/direct/blas.hpp"
#include "engine/backend/cpu/direct/host_direct.hpp"
#include "engine/backend/cpu/eigen_product.hpp"
#include "engine/backend/cpu/host_krylov.hpp"
#include "engine/backend/cpu/host_tableau.hpp"
#include "engine/backend/sampling.hpp"
#include "engine/core/cache.hpp"
#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/text.hpp"
#include "engine/storage/choice.hpp"
#include "engine/storage/formats.hpp"
#include "engine/storage/host_product.hpp"

#include <fstream>

namespace sparsescope {
namespace {

std::string processor_name() {
    std::ifstream in("/proc/cpuinfo");
    for (std::string line; std::getline(in, line);) {
        if (line.starts_with("model name")) {
            return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
        }
    }
    return "Processor";
}

/// A form that shares the matrix's own values would keep them alive for ever from within the cache.
template <class T>
bool shares_values(const Matrix& a, const Storage& storage) {
    return std::is_same_v<T, Wide<T>> && is_complex<T> == a.is_complex() &&
           (storage.format == Format::csr || storage.format == Format::coo);
}

Decomposer decomposer_for(const DirectSettings& settings) {
    if (is_dense(settings.method)) {
        return factor_densely;
    }
    if (settings.method == Method::triangular) {
        return prepare_substitution;
    }
    if (settings.method == Method::qr) {
        return factor_by_spqr;
    }
    if (settings.precision == Precision::float32) {
        return factor_by_eigen;
    }
    return settings.method == Method::lu ? factor_by_umfpack : factor_by_cholmod;
}

constexpr std::string_view eigen_kernel = "eigen";
constexpr Index beyond_the_caches = 2'000'000; ///< Entries.

class CpuBackend final : public Backend {
public:
    [[nodiscard]] DeviceInfo info() const override {
        return {
            false, fmt::format("CPU ({})", name_), installed_memory(),
            fmt::format("{}, {}", format_count(thread_count(), "thread", "threads"), vector_instructions())};
    }

    [[nodiscard]] Count free_memory() const override { return available_memory() + cache_.bytes(); }

    void prune() override { cache_.prune(); }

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
        return dispatch({job.precision, a.is_complex()},
                        [&]<class T>() { return form_of<T>(a, job.storage, timings, monitor)->set; });
    }

    Matrix restore(const Matrix& a, const StorageJob& job, Timings& timings,
                   const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, job.storage, timings, monitor);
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
            const auto form = form_of<T>(a, job.storage, timings, monitor);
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

    FactorOutput factor(const Matrix& a, const FactorJob& job, Timings& timings,
                        const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.settings, timings, monitor);
            return FactorOutput{factor->report(), factor->report().succeeded ? factor->combined() : Matrix(),
                                factor->bytes()};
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
            // Converting costs 10 to 30 products. It pays where memory bounds them, and they are most of the
            // work.
            const bool worth_choosing =
                !job.storage && a.nnz() >= beyond_the_caches && !factor->preconditioning().has_factors;
            const auto form = worth_choosing
                                  ? form_for_solving<T>(a, timings, monitor)
                                  : form_of<T>(a, job.storage.value_or(Storage{}), timings, monitor);
            result.storage = form->storage;
            const auto adjoint = job.adjoint ? form_of<T>(*job.adjoint, {}, timings, monitor) : nullptr;
            monitor.report("Solving");
            Buffer<T> x(a.cols(), T{});
            result.end = cache_.with_room([&] {
                return timings.measure(Phase::solve, [&] {
                    return iterate_on_host(*form, adjoint.get(), *factor, *job.b.as<T>(), x, job.iteration,
                                           monitor.stop);
                });
            });
            result.x = Vector(std::move(x));
            return result;
        });
    }

    [[nodiscard]] std::string why_not_direct(Method /*method*/) const override { return {}; }

    std::shared_ptr<Decomposition> decompose(const Matrix& a, const DirectSettings& settings,
                                             Timings& timings, const Monitor& monitor) override {
        return decompose_once(cache_, decomposer_for(settings), a, settings, timings, monitor);
    }

    [[nodiscard]] std::shared_ptr<Decomposition> kept_decomposition(const Matrix& a,
                                                                    Precision precision) const override {
        return find_decomposition(cache_, a, precision);
    }

    std::vector<DenseStep> reduce_stepwise(const Matrix& a, Reduction reduction, Precision precision,
                                           Timings& timings, const Monitor& monitor) override {
        return dispatch({precision, a.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, {Format::dense}, timings, monitor);
            HostTableau<T> tableau(std::get<DenseView<T>>(form->view));
            return timings.measure(Phase::factor, [&] {
                return Stepwise<T>::run(tableau, a.rows(), a.cols(), reduction, monitor);
            });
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
    template <class T>
    std::shared_ptr<StoredMatrix<T>> form_of(const Matrix& a, const Storage& storage, Timings& timings,
                                             const Monitor& monitor) {
        const auto convert = [&] {
            monitor.report("Converting");
            return timings.measure(Phase::convert, [&] {
                require_fit(a, storage, scalar_type_of<T>, available_memory());
                return std::make_shared<StoredMatrix<T>>(HostStorage<T>::build(a.as<T>(), storage));
            });
        };
        return shares_values<T>(a, storage) ? cache_.with_room(convert)
                                            : cache_.get<StoredMatrix<T>>(a, storage_name(storage), convert);
    }

    template <class T>
    std::shared_ptr<StoredMatrix<T>> form_for_solving(const Matrix& a, Timings& timings,
                                                      const Monitor& monitor) {
        const auto diagonals = cache_.get<SolvingDiagonals<T>>(a, {}, [&] {
            const auto build = [&](const Storage& storage, Count budget) {
                return HostStorage<T>::build(a.as<T>(), storage, budget);
            };
            return timings.measure(Phase::convert, [&] {
                return std::make_shared<SolvingDiagonals<T>>(a, available_memory(), build);
            });
        });
        return diagonals->form ? std::shared_ptr<StoredMatrix<T>>(diagonals, &*diagonals->form)
                               : form_of<T>(a, {}, timings, monitor);
    }

    template <class T>
    std::shared_ptr<HostFactor<T>> factor_of(const Matrix& a, const FactorSettings& settings,
                                             Timings& timings, const Monitor& monitor) {
        return cache_.get<HostFactor<T>>(a, settings.key(), [&] {
            return std::make_shared<HostFactor<T>>(a, settings, timings, monitor);
        });
    }

    std::string name_ = processor_name();
    MatrixCache cache_{available_memory() / 4};
};

} // namespace

std::unique_ptr<Backend> make_cpu_backend() {
    choose_blas_kernels();
    return std::make_unique<CpuBackend>();
}

} // namespace sparsescope
