#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"
#include "engine/core/timings.hpp"
#include "engine/solve/incomplete.hpp"
#include "engine/solve/iteration.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

struct DeviceInfo {
    bool gpu = false;
    std::string name;
    Count memory = 0;
    std::string details; ///< Threads, or compute capability and library versions.
};

struct ProductJob {
    Storage storage{};
    Precision precision = Precision::float64;
    Vector x{};
    int samples = 0; ///< How many timings of the product to take.
};

struct ProductResult {
    Vector y;
    Count bytes = 0;               ///< Of the format's arrays on the device.
    std::vector<double> seconds{}; ///< For one product, from each sample.
};

struct FactorJob {
    FactorSettings settings{};
    Precision precision = Precision::float64;
};

struct FactorOutput {
    FactorReport report;
    Vector values{}; ///< On the matrix's pattern, if it succeeded.
};

struct KrylovJob {
    Iteration iteration{};
    FactorSettings preconditioner{};
    std::optional<Storage> storage{}; ///< If unset, the back end picks.
    Precision precision = Precision::float64;
    Vector b{};
};

struct KrylovResult {
    IterationEnd end{};
    FactorReport factor{};
    Storage storage{}; ///< The one that the products used.
    Vector x{};        ///< Empty after a bad pivot.
};

/// A device that runs whole jobs. It keeps what it derives from a matrix for later jobs on that matrix.
/// Jobs arrive checked: sizes agree, storages are fitted, and nothing is automatic. One runs at a time,
/// and each adds its time to `timings`.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    [[nodiscard]] virtual DeviceInfo info() const = 0;
    /// Bytes that a job could have, counting those that the back end can release.
    [[nodiscard]] virtual Count free_memory() const = 0;
    /// Releases what belongs to matrices that no longer exist.
    virtual void prune() = 0;

    virtual ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                                   const Monitor& monitor) = 0;
    virtual FactorOutput factor(const Matrix& a, const FactorJob& job, Timings& timings,
                                const Monitor& monitor) = 0;
    /// A stop during the iteration is an outcome; a stop before it throws Cancelled.
    virtual KrylovResult iterate(const Matrix& a, const KrylovJob& job, Timings& timings,
                                 const Monitor& monitor) = 0;
};

} // namespace sparsescope
