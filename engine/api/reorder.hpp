#pragma once

#include "engine/analysis/binning.hpp"
#include "engine/ordering/symbolic.hpp"
#include "engine/solve/preprocessing.hpp"
#include "engine/solve/status.hpp"

namespace sparsescope {

/// What an ordering would do to a factor. Nothing is factored.
struct OrderingReport {
    Ordering ordering = Ordering::natural;
    Index bandwidth = 0;
    Index groups = 0; ///< BTF's diagonal blocks, or the colours.
    FactorForecast forecast{};
    Count bytes = 0;  ///< Of the factor's values.
    bool fits = true; ///< With U too, if the matrix needs one.
    double seconds = 0;
    BinnedPattern entries{}; ///< A thumbnail of the reordered matrix, if one was asked for.
    BinnedPattern factor{};  ///< A picture of L + L', unless that is too large to walk through.
};

struct ReorderRequest {
    Preprocessing preprocessing{};
    Execution execution{};
    int thumbnail = 0; ///< The bins along its longer side.
};

/// Every ordering that suits the matrix, and the request's permutation if it has one.
std::vector<OrderingReport> compare_orderings(Engine& engine, const Matrix& matrix,
                                              const ReorderRequest& request, const Monitor& monitor = {});

/// The first of those with the least fill.
const OrderingReport& least_fill(const std::vector<OrderingReport>& reports);

struct ReorderResult {
    Status status = Status::reordered;
    RunRecord run{};
    Preprocessing preprocessing{}; ///< With nothing left automatic.
    PreprocessedSystem preprocessed{};
    OrderingReport report{};
    OrderingReport natural{};
    std::vector<OrderingReport> compared{}; ///< If the ordering was left to us.
};

Parameters parameters(ReorderRequest& request);
Parameters inputs(ReorderRequest& request);
void settle(ReorderRequest& request, const ReorderResult& result);

/// The automatic ordering is the one with the least fill.
ReorderResult reorder(Engine& engine, const Matrix& matrix, const ReorderRequest& request,
                      const Monitor& monitor = {});

} // namespace sparsescope
