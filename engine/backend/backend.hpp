#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"
#include "engine/core/timings.hpp"
#include "engine/solve/cost.hpp"
#include "engine/solve/direct/decomposition.hpp"
#include "engine/solve/direct/stepwise.hpp"
#include "engine/solve/incomplete.hpp"
#include "engine/solve/iteration.hpp"
#include "engine/solve/residual_sweep.hpp"
#include "engine/storage/product.hpp"

namespace sparsescope {

struct DeviceInfo {
    bool gpu = false;
    std::string name;
    Count memory = 0;
    std::string details; ///< Threads, or compute capability and library versions.
    int ranks = 0;       ///< Above 0 for PETSc on MPI ranks.
    GpuSpeed speed{};

    /// As JSON and --device name it.
    [[nodiscard]] std::string_view id() const { return ranks > 0 ? "mpi" : gpu ? "gpu" : "cpu"; }
};

/// Which product: Y = op(A) X, where the rows of A that are not selected count as zero.
struct ProductShape {
    Operation operation = Operation::plain;
    Index vectors = 1;
    SharedBuffer<std::uint8_t> selected{}; ///< A flag for each row; null for all.

    [[nodiscard]] bool is_simple() const {
        return operation == Operation::plain && vectors == 1 && !selected;
    }
    [[nodiscard]] Index x_rows(const Matrix& a) const {
        return operation == Operation::plain ? a.cols() : a.rows();
    }
    [[nodiscard]] Index y_rows(const Matrix& a) const {
        return operation == Operation::plain ? a.rows() : a.cols();
    }
};

/// The name of our kernel, which every storage has for every product.
inline constexpr std::string_view own_kernel = "own";

struct StorageJob {
    Storage storage{};
    Precision precision = Precision::float64;
};

struct ProductJob : StorageJob {
    Vector x{};      ///< The vectors, one after another.
    int samples = 0; ///< How many timings of the product to take.
    ProductShape shape{};
    std::string_view kernel = own_kernel;
};

struct ProductResult {
    Vector y;
    Count bytes = 0;               ///< Of the format's arrays on the device.
    std::vector<double> seconds{}; ///< For one product, from each sample.
    double convert_seconds = 0;    ///< What the form took when it was built.
};

/// Values that are not zero.
struct NonzeroCounts {
    Buffer<Index> by_row;
    Buffer<Index> by_column;
};

struct FactorJob {
    FactorSettings settings{};
    Precision precision = Precision::float64;
};

struct FactorOutput {
    FactorReport report;
    Matrix combined{}; ///< L and U as one matrix, if it succeeded.
    Count bytes = 0;
};

struct KrylovJob {
    Iteration iteration{};
    FactorSettings preconditioner{};
    std::optional<Storage> storage{}; ///< If unset, the back end picks.
    Precision precision = Precision::float64;
    Vector b{};
    std::optional<Matrix> adjoint{}; ///< For LSMR.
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
    /// Whether a fault has left the device unusable for as long as the process lives.
    [[nodiscard]] virtual bool is_lost() const { return false; }

    /// Bytes read and written in a second, by a copy too large for the caches.
    virtual double copy_bandwidth() = 0;
    /// The kernels that can do this product, with the usual one first.
    [[nodiscard]] virtual std::vector<std::string_view> kernels(const Storage& storage,
                                                                const ProductShape& shape) const = 0;

    /// A form's arrays, on the host.
    virtual ArraySet arrays(const Matrix& a, const StorageJob& job, Timings& timings,
                            const Monitor& monitor) = 0;
    /// Converts a form back to CSR.
    virtual Matrix restore(const Matrix& a, const StorageJob& job, Timings& timings,
                           const Monitor& monitor) = 0;
    /// Meant for a matrix that is nearly dense.
    virtual NonzeroCounts count_nonzeros(const Matrix& a, Timings& timings, const Monitor& monitor) = 0;
    /// One row with its zeros. The GPU needs the storage to be ELLPACK-R.
    virtual Vector expand_row(const Matrix& a, Index row, const StorageJob& job, Timings& timings,
                              const Monitor& monitor) = 0;
    virtual ProductResult multiply(const Matrix& a, const ProductJob& job, Timings& timings,
                                   const Monitor& monitor) = 0;
    virtual FactorOutput factor(const Matrix& a, const FactorJob& job, Timings& timings,
                                const Monitor& monitor) = 0;
    /// A stop during the iteration is an outcome; a stop before it throws Cancelled.
    virtual KrylovResult iterate(const Matrix& a, const KrylovJob& job, Timings& timings,
                                 const Monitor& monitor) = 0;

    /// For the verdict, if the device has the matrix's CSR in double precision.
    virtual std::optional<ResidualSweep> sweep_residual(const Matrix& /*a*/, const Vector& /*x*/,
                                                        const Vector& /*b*/, SweepUnits /*units*/) {
        return std::nullopt;
    }

    /// Why this device cannot run a direct method, as a sentence; empty if it can.
    [[nodiscard]] virtual std::string why_not_direct(Method method) const = 0;
    /// For a matrix that has entries. A stop throws Cancelled at once, whatever a library is doing.
    virtual std::shared_ptr<Decomposition> decompose(const Matrix& a, const DirectSettings& settings,
                                                     Timings& timings, const Monitor& monitor) = 0;
    /// One that was made earlier and has no fault, or null.
    [[nodiscard]] virtual std::shared_ptr<Decomposition> kept_decomposition(const Matrix& a,
                                                                            Precision precision) const = 0;
    /// A'A, or AᵀA if the operation is `transpose`.
    virtual Matrix gram(const Matrix& a, Operation operation, Precision precision, Timings& timings,
                        const Monitor& monitor) = 0;
    /// For a small matrix with at least one row and column.
    virtual std::vector<DenseStep> reduce_stepwise(const Matrix& a, Reduction reduction, Precision precision,
                                                   Timings& timings, const Monitor& monitor) = 0;
};

} // namespace sparsescope
