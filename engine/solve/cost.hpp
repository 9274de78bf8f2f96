#pragma once

#include "engine/analysis/facts.hpp"
#include "engine/backend/methods.hpp"
#include "engine/device/device_info.hpp"
#include "engine/direct/decomposition.hpp"
#include "engine/ordering/symbolic.hpp"

namespace sparsescope {

/// What a solve has to work with.
struct Resources {
    bool gpu = false;
    bool sparse_factors_on_gpu = false;
    int threads = 1;
    Count free_bytes = 0;        ///< Where a sparse factor would be.
    Count free_vector_bytes = 0; ///< Where an iteration's vectors would be. Only a block preconditioner asks.
    Count free_host_bytes =
        std::numeric_limits<Count>::max(); ///< A factor on the GPU is ordered on the host.
    GpuSpeed gpu_speed{};
    Precision precision = Precision::float64;
    int right_hand_sides = 1;
    bool saddle_point = false; ///< The matrix suits a block preconditioner.
    /// With an ordering for little fill. It costs about `ordering_seconds`.
    std::function<FactorForecast()> forecast{};
};

/// Rough times from counts alone. Nothing is timed, so the same problem always gets the same choices.
class CostModel {
public:
    CostModel(const Facts& facts, Resources resources) : facts_(facts), resources_(std::move(resources)) {}

    [[nodiscard]] const Resources& resources() const { return resources_; }

    /// Of the factors that the matrix needs. Made on first use.
    const FactorForecast& forecast();

    /// Whether factoring takes no time to speak of, or no more than a short iteration would.
    bool is_factoring_cheap(bool beside_multigrid = false);

    /// Whether shift and invert is worth its time beside LOBPCG, whose block holds the right-hand sides.
    bool is_factoring_worth_it_for_modes();

    /// Whether a sparse factorization fits, and should take no longer.
    bool can_factor_within(double seconds);

    /// Whether an iteration should make way for a factorization: it has used a fair share of the time that
    /// one takes, and at its present rate would need more than all of it. `history` has an even length.
    /// Multigrid for an unsymmetric matrix also makes way if it has stopped gaining.
    bool should_give_up(std::span<const Step> history, double tolerance, const SolverType& solver = {});

private:
    [[nodiscard]] double iteration_seconds() const;
    [[nodiscard]] double ordering_seconds() const;
    /// What a factorization takes apart from its arithmetic.
    [[nodiscard]] double analysis_seconds() const;
    /// Infinite if the factors would not fit.
    [[nodiscard]] double direct_seconds(const FactorForecast& factor) const;

    Facts facts_;
    Resources resources_;
    std::optional<FactorForecast> forecast_;
};

} // namespace sparsescope
