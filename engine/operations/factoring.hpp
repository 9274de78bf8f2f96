#pragma once

#include "engine/operations/preprocessing.hpp"
#include "engine/operations/status.hpp"

// What the operations `factor` and `solve` share.
namespace sparsescope {

struct PreconditionerOptions {
    std::optional<double> shift{};
    std::optional<int> block{};
    int degree = 4;

    /// With what is automatic filled in.
    [[nodiscard]] FactorSettings settle(Preconditioner kind, const Pattern& pattern) const;
};

/// The shift and the block. `solver` must outlive them too.
Parameters parameters(PreconditionerOptions& options, const SolverType& solver);

/// With its row in the user's numbering.
FactorReport renumbered(FactorReport report, const PreprocessedSystem& preprocessed);

/// The CPU in place of a GPU that cannot run the method, with a note that says so.
Device device_for(Engine& engine, Device wanted, Method method, RunRecord& run);

/// A decomposition, or the reason why there is none.
struct Factored {
    std::shared_ptr<Decomposition> decomposition{}; ///< Null after a fault.
    DirectReport report{};                          ///< With its row in the user's numbering.
    Status status = Status::factored;
    std::string why_failed{};
};

/// `settings` needs no facts and no scales: they come from `preprocessed`.
Factored factor_directly(Backend& backend, const PreprocessedSystem& preprocessed, DirectSettings settings,
                         RunRecord& run, const Monitor& monitor);

struct Inertia {
    Index positive = 0;
    Index negative = 0;
};

struct PivotSummary {
    double smallest = 0; ///< In magnitude.
    double largest = 0;
    std::optional<Inertia> inertia{}; ///< The signs of the eigenvalues, where the pivots tell them.
};

/// Cholesky's pivots are the squares of L's diagonal.
PivotSummary summarise_pivots(const Vector& diagonal, bool cholesky, bool tells_inertia);

} // namespace sparsescope
