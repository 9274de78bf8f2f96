#pragma once

#include "engine/analysis/facts.hpp"
#include "engine/backend/backend.hpp"
#include "engine/core/cache.hpp"
#include "engine/operations/parameter.hpp"

namespace sparsescope {

enum class Device { automatic, cpu, gpu };

/// Where and in what precision an operation computes.
struct Execution {
    Device device = Device::automatic;
    Precision precision = Precision::float64;
};

Parameters parameters(Execution& execution);

/// What every computed result says about how it came to be.
struct RunRecord {
    DeviceInfo device{};
    ScalarType scalar{};
    Timings timings{};
    std::vector<std::string> notes{}; ///< Sentences about what was retried, changed or went wrong.
};

struct DeviceList {
    std::vector<DeviceInfo> devices; ///< The CPU, and then the GPU if there is one.
    std::string why_no_gpu;
};

/// The back ends, and what is remembered between operations. For one thread at a time.
class Engine {
public:
    using GpuLoader = std::function<std::unique_ptr<Backend>()>;

    Engine();
    /// `load_gpu` is called once, when the GPU is first wanted, and throws Error if there is none.
    explicit Engine(GpuLoader load_gpu);

    DeviceList devices();

    /// `automatic` is the GPU if there is one. Throws DeviceError if the GPU is demanded and there is none.
    Backend& backend(Device device);

    /// Calls `work(backend)`. If the device was left to us and the GPU fails or is too small, notes that
    /// and calls it again with the CPU.
    void run_on(Device device, RunRecord& record, const std::function<void(Backend&)>& work);

    Facts facts(const Matrix& matrix, const Monitor& monitor = {});

    /// Releases what belongs to matrices that no longer exist.
    void prune();

private:
    Backend* gpu();

    std::unique_ptr<Backend> cpu_;
    GpuLoader load_gpu_;
    std::unique_ptr<Backend> gpu_;
    std::string why_no_gpu_;
    MatrixCache facts_{Count{1} << 20};
};

/// Says so if the precision is too coarse to hold every entry.
std::vector<std::string> precision_notes(const Facts& facts, Precision precision);

/// Refuses a matrix that holds a NaN or an infinity, and names the entry.
void require_finite(const Matrix& matrix, const Facts& facts);

} // namespace sparsescope
