#pragma once

#include "engine/direct/decomposition.hpp"

namespace sparsescope {

/// A triangular matrix is its own factor. This is what the back ends' solvers for one share.
class Substitution : public Decomposition {
protected:
    /// Finds the pivots, and any zero among them.
    Substitution(const Matrix& a, const DirectSettings& settings, std::string library);

    FactorSet extract(const Matrix& a, Count most_entries) override;

    bool lower_;
};

} // namespace sparsescope
