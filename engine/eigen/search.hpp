#pragma once

#include "engine/eigen/pencil.hpp"
#include "engine/solve/multigrid_plan.hpp"

// What the two methods for modes share.
namespace sparsescope::eigen {

/// Which eigenvalues are wanted.
struct Aim {
    enum class Kind { lowest, nearest, largest };

    Kind kind = Kind::lowest;
    Complex centre{};

    /// The wanted ones have the least.
    [[nodiscard]] double distance(Complex value) const {
        return kind == Kind::lowest    ? value.real()
               : kind == Kind::nearest ? std::abs(value - centre)
                                       : -std::abs(value);
    }
    void sort(Modes& modes) const {
        std::ranges::stable_sort(modes, {}, [this](const Mode& mode) { return distance(mode.value); });
    }
};

struct Search {
    Engine& engine;
    Backend& backend;
    const Pencil& pencil;
    Aim aim;
    Index count;
    double tolerance;
    RunRecord& run;
    const Monitor& monitor;
    std::function<void(double residual)> on_step;
    /// LOBPCG asks after each step.
    std::function<bool()> gives_up = [] { return false; };

    /// Whether the wanted modes are good. `modes` is sorted, and may hold more.
    [[nodiscard]] bool accepts(const Modes& modes) const {
        return !modes.empty() &&
               std::ranges::all_of(modes | std::views::take(count),
                                   [this](const Mode& mode) { return mode.meets(tolerance); });
    }
};

struct Found {
    Modes modes{}; ///< The wanted first. Any more may be rough.
    /// How many more lie among them, by a count of the pivots. Unset if there was none.
    std::optional<Index> missing{};
    bool buckling = false; ///< M is indefinite, and K definite.
    bool has_no_lowest =
        false;              ///< No shift makes the pencil definite, so the search was around zero instead.
    bool singular = false;  ///< K - σ M is so at every shift.
    bool exhausted = false; ///< No other eigenvalues are finite.
};

/// The Krylov-Schur method on (K - σ M)⁻¹ M, or on M⁻¹ K for the largest eigenvalues.
Found by_shift_and_invert(const Search& search);

/// The modes in LOBPCG's block. The spare ones speed up the last that are wanted.
inline Index lobpcg_width(Index count) {
    return count + std::max(4, count / 4);
}

/// LOBPCG with multigrid, for the lowest modes of a Hermitian pencil.
Found by_lobpcg(const Search& search, const MultigridInputs& inputs);

} // namespace sparsescope::eigen
