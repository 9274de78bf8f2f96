#pragma once

#include "engine/backend/engine.hpp"
#include "engine/ordering/orderings.hpp"

namespace sparsescope {

/// How a matrix is reordered and scaled before it is factored or solved.
struct Preprocessing {
    Ordering ordering = Ordering::automatic;
    Scaling scaling = Scaling::none;
    SharedBuffer<Index> permutation{}; ///< For the ordering `file`.
    std::string permutation_file{};    ///< Where that is read from.

    /// "RCM", "Equilibrate", or "RCM, Equilibrate"; empty if it changes nothing.
    [[nodiscard]] std::string title() const;
};

Parameter ordering_parameter(Preprocessing& preprocessing, bool advanced);
Parameter scaling_parameter(Preprocessing& preprocessing, bool advanced);
Parameter permutation_parameter(Preprocessing& preprocessing);

/// A matrix after its preprocessing, and the way there and back for vectors.
struct PreprocessedSystem {
    std::shared_ptr<const ComputedOrdering> order{};
    Scales scales{}; ///< In the new numbering.
    Matrix unscaled{};
    Matrix matrix{};
    Facts facts{};

    /// A residual of the original system, as one of this system, times `factor`.
    [[nodiscard]] Vector to_residual(const Vector& residual, double factor) const;
    [[nodiscard]] Columns to_rhs(const Columns& rhs) const;
    /// Weights for the original rows, as those that give a residual of this system the same norm.
    [[nodiscard]] Buffer<double> to_weights(const Buffer<double>& weights) const;
    /// `base`, which may be empty, plus `factor` times a solution of this system.
    [[nodiscard]] Vector add_solution(const Vector& base, double factor, const Vector& solution) const;
};

// The engine remembers the results of both.

std::shared_ptr<const ComputedOrdering>
find_order(Engine& engine, const Matrix& matrix, const Preprocessing& preprocessing, const Monitor& monitor);

/// Refuses a preprocessing that does not suit the matrix, and a solver that does not suit the result.
PreprocessedSystem preprocess(Engine& engine, const Matrix& matrix, const Preprocessing& preprocessing,
                              const SolverType& solver, Timings& timings, const Monitor& monitor);

} // namespace sparsescope
