#pragma once

#include "engine/backend/engine.hpp"
#include "engine/solve/status.hpp"

namespace sparsescope {

struct GramRequest {
    bool unconjugated = false; ///< AᵀA in place of A'A.
    Execution execution{};
};

struct GramResult {
    Status status = Status::inaccurate;
    RunRecord run{};
    Matrix gram{};
    Index size = 0;
    Index nnz = 0;
    double error = 0; ///< |G - A'A| / |G| in the Frobenius norm, from random products.
};

Parameters parameters(GramRequest& request);

/// The GPU works on a dense copy, so it is not used unless it is demanded or the matrix is nearly full.
GramResult gram_matrix(Engine& engine, const Matrix& matrix, const GramRequest& request,
                       const Monitor& monitor = {});

} // namespace sparsescope
