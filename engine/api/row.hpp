#pragma once

#include "engine/backend/engine.hpp"
#include "engine/solve/status.hpp"

namespace sparsescope {

struct RowRequest {
    Index row = 0;
    int most_similar = 5;
    Execution execution{};
};

struct SimilarRow {
    Index row = 0;
    double cosine = 0; ///< The size of that of the angle between the rows: 1 for a multiple.
};

struct RowResult {
    IndexOrigin origin{}; ///< In which the row was asked for.
    Status status = Status::multiplied;
    RunRecord run{};
    Index row = 0;
    Index nnz = 0;
    Vector values{};                   ///< The row, with its zeros.
    std::vector<SimilarRow> similar{}; ///< The most alike first. Rows at right angles are left out.
};

Parameters parameters(RowRequest& request);
Parameters inputs(RowRequest& request);

/// Expands a row to a dense vector, and multiplies the matrix by it. The GPU does both in ELLPACK-R.
RowResult inspect_row(Engine& engine, const Matrix& matrix, const RowRequest& request,
                      const Monitor& monitor = {});

} // namespace sparsescope
