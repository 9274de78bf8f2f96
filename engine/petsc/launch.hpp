#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/timings.hpp"
#include "engine/device/device_info.hpp"
#include "engine/device/mpi/cluster.hpp"

// One start of sparsescope-petsc, from the launch to the last of its ranks.
namespace sparsescope {

struct RanksJob {
    Cluster cluster{};
    int ranks = 1;
    std::filesystem::path matrix{};
    std::filesystem::path rhs{};   ///< If empty, b is the matrix file's own, or A times ones.
    std::filesystem::path guess{}; ///< If empty, x starts as zero.
    std::string options{};         ///< As in an options file.
    bool judges = false;           ///< The ranks give the verdict.
    bool takes_truth = false;
    /// Called once the ranks have the system.
    std::function<void()> on_loaded{};
    /// Called before a column's steps, with the residual of its guess.
    std::function<void(std::size_t column, double residual)> on_start{};
    /// Residuals are relative to that column's b, and times include the set-up.
    std::function<void(std::size_t column, std::span<const Step> steps)> on_steps{};
};

/// How the ranks ended for one right-hand side.
struct ColumnEnd {
    std::string reason{}; ///< PETSc's name for it, such as DIVERGED_ITS.
    std::string pc_failure{};
    int iterations = 0;
    int restarts = 0;
    double residual = 1; ///< The true one.
    bool met_tolerance = false;
    // These come with the ranks' verdict, which also replaces `residual`.
    std::optional<double> backward_error{};
    std::optional<double> least_squares_error{};
    double scaled_residual = 1;
    std::optional<int> correct_digits{};
    std::string status{};
};

struct RanksReport {
    DeviceInfo device{};
    std::string made_up_rhs{}; ///< Its name, if the ranks were given no b.
    Count rows = 0;
    Count cols = 0;
    Count nnz = 0;
    bool complex = false;
    std::string ksp{};
    std::string pc{};
    std::vector<ColumnEnd> ends{};
    std::filesystem::path solution{}; ///< Empty unless the ranks wrote it.
    bool cancelled = false;
    std::string failure{}; ///< An error of PETSc's in the method, or a death after x was written.
    std::vector<std::string> unused_options{};
    std::vector<std::string> notes{};
};

/// Before the ranks have said more about themselves.
DeviceInfo describe_ranks(int ranks);

/// A stop is a result, and so is a failure of the method. Bad input and a dead rank throw. No rank is left.
RanksReport launch(const RanksJob& job, const JobFolder& folder, Timings& timings, const Monitor& monitor);

} // namespace sparsescope
