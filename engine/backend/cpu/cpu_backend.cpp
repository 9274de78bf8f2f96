#include "engine/backend/cpu/cpu_backend.hpp"

#include "engine/backend/cpu/host_krylov.hpp"
#include "engine/backend/sampling.hpp"
#include "engine/core/cache.hpp"
#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/text.hpp"
#include "engine/storage/formats.hpp"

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

class CpuBackend final : public Backend {
public:
    [[nodiscard]] DeviceInfo info() const override {
        return {false, fmt::format("CPU ({})", name_), installed_memory(),
                format_count(thread_count(), "thread", "threads")};
    }

    [[nodiscard]] Count free_memory() const override { return available_memory() + cache_.bytes(); }

    void prune() override { cache_.prune(); }

    ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                           const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.x.is_complex()}, [&]<class T>() {
            const auto form = form_of<T>(a, job.storage, timings, monitor);
            const SharedBuffer<T> x = job.x.as<T>();
            Buffer<T> y(a.rows());
            const auto run = [&](int repeats) {
                for (int repeat = 0; repeat < repeats; ++repeat) {
                    form->multiply(x->data(), y.data());
                }
            };
            run(1);
            std::vector<double> seconds = sample_seconds(job.samples, run, monitor);
            return ProductResult{Vector(std::move(y)), form->bytes(), std::move(seconds)};
        });
    }

    FactorOutput factor(const Matrix& a, const FactorJob& job, Timings& timings,
                        const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.settings, timings, monitor);
            return FactorOutput{factor->report(), Vector(factor->values())};
        });
    }

    KrylovResult iterate(const Matrix& a, const KrylovJob& job, Timings& timings,
                         const Monitor& monitor) override {
        return dispatch({job.precision, a.is_complex() || job.b.is_complex()}, [&]<class T>() {
            const auto factor = factor_of<T>(a, job.preconditioner, timings, monitor);
            KrylovResult result{{Outcome::bad_pivot}, factor->report(), job.storage.value_or(Storage{})};
            if (!result.factor.succeeded) {
                return result;
            }
            const auto form = form_of<T>(a, result.storage, timings, monitor);
            monitor.report("Solving");
            Buffer<T> x(a.rows(), T{});
            result.end = cache_.with_room([&] {
                return timings.measure(Phase::solve, [&] {
                    return iterate_on_host(*form, *factor, *job.b.as<T>(), x, job.iteration, monitor.stop);
                });
            });
            result.x = Vector(std::move(x));
            return result;
        });
    }

private:
    template <class T>
    std::shared_ptr<Form<T>> form_of(const Matrix& a, const Storage& storage, Timings& timings,
                                     const Monitor& monitor) {
        const auto convert = [&] {
            monitor.report("Converting");
            return timings.measure(Phase::convert,
                                   [&] { return std::make_shared<Form<T>>(a.as<T>(), storage); });
        };
        return shares_values<T>(a, storage) ? cache_.with_room(convert)
                                            : cache_.get<Form<T>>(a, storage_name(storage), convert);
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
    return std::make_unique<CpuBackend>();
}

} // namespace sparsescope
