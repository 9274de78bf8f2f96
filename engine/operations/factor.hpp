#pragma once

#include "engine/operations/engine.hpp"
#include "engine/operations/status.hpp"
#include "engine/solve/factor_error.hpp"

namespace sparsescope {

struct FactorRequest {
    FactorSettings settings{.kind = Preconditioner::automatic};
    Execution execution{};
};

struct NamedMatrix {
    std::string name;
    Matrix matrix;
};

struct FactorResult {
    Status status = Status::breakdown;
    RunRecord run{};
    Preconditioner kind = Preconditioner::ic0;
    FactorReport report{};
    std::vector<NamedMatrix> factors{}; ///< "L", and "U" for ILU(0). None after a breakdown.
    /// The entries of L and U together. ILU(0)'s diagonal of ones is not counted.
    Count factor_nnz = 0;
    std::optional<FactorError> error{};
};

Parameter shift_parameter(std::optional<double>& shift);
Parameters parameters(FactorRequest& request);

FactorResult factor(Engine& engine, const Matrix& matrix, const FactorRequest& request,
                    const Monitor& monitor = {});

} // namespace sparsescope
