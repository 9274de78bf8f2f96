#include "engine/operations/engine.hpp"

#include "engine/backend/cpu/cpu_backend.hpp"
#include "engine/backend/gpu_module.hpp"

#include <utility>

namespace sparsescope {
namespace {

constexpr auto device_choices = std::to_array<Choice<Device>>({
    {Device::automatic, "auto", "Automatic",
     "The GPU if there is one and the work fits on it, else the CPU."},
    {Device::cpu, "cpu", "CPU"},
    {Device::gpu, "gpu", "GPU"},
});

constexpr auto precision_choices = std::to_array<Choice<Precision>>({
    {Precision::float64, "double", "Double"},
    {Precision::float32, "single", "Single",
     "Half the bytes. Answers are still checked in double precision."},
});

struct CachedFacts {
    Facts facts;

    static Count bytes() { return sizeof(Facts); }
};

} // namespace

Parameters parameters(Execution& execution) {
    return {
        choice_parameter({"device", "Device", "Where to compute."}, execution.device, device_choices),
        choice_parameter({"precision", "Precision", "The precision to compute in."}, execution.precision,
                         precision_choices),
    };
}

Engine::Engine() : Engine(load_gpu_backend) {}

Engine::Engine(GpuLoader load_gpu) : cpu_(make_cpu_backend()), load_gpu_(std::move(load_gpu)) {}

Backend* Engine::gpu() {
    if (const GpuLoader load = std::exchange(load_gpu_, nullptr)) {
        try {
            gpu_ = load();
        } catch (const Error& error) {
            why_no_gpu_ = error.what();
        }
    }
    return gpu_.get();
}

DeviceList Engine::devices() {
    std::vector<DeviceInfo> found{cpu_->info()};
    if (gpu() != nullptr) {
        found.push_back(gpu_->info());
    }
    return {found, why_no_gpu_};
}

Backend& Engine::backend(Device device) {
    if (device != Device::cpu && gpu() != nullptr) {
        return *gpu_;
    }
    if (device == Device::gpu) {
        throw DeviceError("The GPU cannot be used. " + why_no_gpu_);
    }
    return *cpu_;
}

void Engine::run_on(Device device, RunRecord& record, const std::function<void(Backend&)>& work) {
    const auto run = [&](Backend& chosen) {
        record.device = chosen.info();
        work(chosen);
    };
    if (device == Device::automatic && gpu() != nullptr) {
        const auto start_over = [&](const Error& error) {
            record.timings = {};
            record.notes = {fmt::format("{} The work was done on the CPU instead.", error.what())};
        };
        try {
            run(*gpu_);
            return;
        } catch (const DeviceError& error) {
            start_over(error);
        } catch (const MemoryError& error) {
            start_over(error);
        }
    }
    run(device == Device::gpu ? backend(device) : *cpu_);
}

Facts Engine::facts(const Matrix& matrix, const Monitor& monitor) {
    const auto gather = [&] { return std::make_shared<CachedFacts>(gather_facts(matrix, monitor)); };
    return facts_.get<CachedFacts>(matrix, {}, gather)->facts;
}

void Engine::prune() {
    facts_.prune();
    cpu_->prune();
    if (gpu_) {
        gpu_->prune();
    }
}

std::vector<std::string> precision_notes(const Facts& facts, Precision precision) {
    const double smallest = facts.smallest_magnitude;
    if (precision == Precision::float64 || smallest == 0 || smallest >= std::numeric_limits<float>::min()) {
        return {};
    }
    return {fmt::format("Entries as small as {:.1e} lose digits or become zero in single precision. Double "
                        "precision keeps them.",
                        smallest)};
}

void require_finite(const Matrix& matrix, const Facts& facts) {
    if (facts.first_non_finite) {
        const auto [row, column] = *facts.first_non_finite;
        refuse("The matrix has an entry that is not a finite number: {} is {}.", format_position(row, column),
               format_value(matrix.values()[matrix.pattern().find(row, column)]));
    }
}

} // namespace sparsescope
