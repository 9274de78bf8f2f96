#include "engine/api/modes_verdict.hpp"

#include "engine/core/parallel.hpp"

#include <utility>

namespace sparsescope {
namespace {

/// The lowest mode of a very slender structure is within rounding of zero too, but is not far below the next.
void round_rigid_modes(Modes& modes, const Modes& all_found) {
    double least_other = std::numeric_limits<double>::infinity();
    for (const Mode& mode : all_found) {
        least_other = mode.may_be_zero() ? least_other : std::min(least_other, std::abs(mode.value));
    }
    for (Mode& mode : modes) {
        mode.value = mode.may_be_zero() && std::abs(mode.value) <= 1e-5 * least_other ? 0.0 : mode.value;
    }
}

/// Empty if they are good.
std::string why_not_found(const ModesResult& result, const ModesRequest& request, Index size,
                          const eigen::Found& found) {
    const auto good =
        std::ranges::count_if(result.modes, [&](const Mode& mode) { return mode.meets(request.tolerance); });
    const Count wanted = found.exhausted ? std::ssize(result.modes) : std::min(request.count, size);
    if (good < wanted) {
        return fmt::format("Only {} of the {} modes reached the tolerance.", good, wanted);
    }
    return found.missing > 0 ? fmt::format("A count of the pivots shows that {} missed.",
                                           format_count(*found.missing, "mode was", "modes were"))
                             : "";
}

void note_what_is_left_out(ModesResult& result, const ModesRequest& request, const Pencil& pencil,
                           const eigen::Found& found) {
    RunRecord& run = result.run;
    const std::size_t count = result.modes.size();
    if (found.has_no_lowest) {
        run.add_note(pencil.hermitian
                         ? "No shift makes the matrix definite, as is so with constraints. These are the "
                           "eigenvalues nearest to zero."
                         : "The matrix is not symmetric, so these are the eigenvalues nearest to zero.");
    }
    if (std::cmp_less(count, request.count)) {
        run.add_note(
            fmt::format("The problem has only {}.",
                        format_count(static_cast<Count>(count), "finite eigenvalue", "finite eigenvalues")));
    }
    if (const Mode& last = found.modes[count - 1];
        found.modes.size() > count && std::abs(found.modes[count].value - last.value) <=
                                          std::max(1e-8 * std::abs(last.value), 8 * last.rounding)) {
        run.add_note(
            "The last eigenvalue is repeated beyond the count. Ask for more modes to get all its shapes.");
    }
    if (!found.missing) {
        run.add_note(fmt::format("It is not proved that no mode was missed, since {}.",
                                 !result.has_frequencies && !result.buckling
                                     ? "only a symmetric problem with a definite matrix allows a count"
                                 : result.method == ModeMethod::lobpcg
                                     ? "the count needs a factorization that would take too long or not fit"
                                     : "the factors for the count were not accurate enough, or did not fit"));
    }
}

void note_the_accuracy(ModesResult& result, const ModesRequest& request) {
    if (result.worst_residual() > request.tolerance) {
        result.run.add_note(fmt::format(
            "Rounding holds a residual at {:.1e}, so no shape in double precision meets the tolerance.",
            result.worst_residual()));
    }
    if (const auto vague = std::ranges::count_if(result.modes,
                                                 [](const Mode& mode) {
                                                     return mode.value != 0.0 &&
                                                            mode.rounding > 0.01 * std::abs(mode.value);
                                                 });
        vague > 0) {
        result.run.add_note(
            fmt::format("One rounding in each of the matrices' entries could move {} by 1% or more.",
                        format_count(vague, "eigenvalue", "eigenvalues")));
    }
    const Complex lowest = result.modes.front().value;
    if (result.has_frequencies && result.has_mass &&
        lowest.real() < -1e-4 * std::abs(result.modes.back().value)) {
        result.run.add_note("An eigenvalue is negative, so the structure is not stable in that mode. Its "
                            "frequency is given as 0.");
    }
}

} // namespace

void conclude(ModesResult& result, const ModesRequest& request, const Pencil& pencil,
              const ModesOutcome& outcome) {
    const eigen::Found& found = outcome.found;
    if (found.singular || found.modes.empty()) {
        result.status = found.singular ? Status::singular : Status::breakdown;
        result.run.add_note(!found.singular ? "The iteration broke down before it had found a mode."
                            : request.which == WhichModes::highest
                                ? "The mass matrix is singular, so the largest eigenvalues are infinite."
                                : "Some motion has neither stiffness nor mass, so any number is an "
                                  "eigenvalue. The findings can show where it is.");
        return;
    }
    Modes& modes = result.modes = {
        found.modes.begin(), found.modes.begin() + std::min<Count>(request.count, std::ssize(found.modes))};
    result.buckling = found.buckling;
    result.has_frequencies =
        pencil.hermitian && !found.buckling && !pencil.has_negative_mass &&
        std::ranges::all_of(modes, [](const Mode& mode) { return mode.value.imag() == 0; });
    if (result.has_frequencies) {
        round_rigid_modes(modes, found.modes);
    }
    parallel_tasks(static_cast<int>(modes.size()),
                   [&](int k) { normalise(modes[k], pencil, result.has_frequencies); });
    for (Mode& mode : modes) {
        mode.value = outcome.turned ? 0 - mode.value.real() : mode.value;
    }
    std::ranges::stable_sort(
        modes, {}, [](const Mode& mode) { return std::pair(mode.value.real(), mode.value.imag()); });

    if (const std::string why = why_not_found(result, request, pencil.size(), found); !why.empty()) {
        result.run.add_note(why);
    } else if (outcome.disagreement > std::max(1e-5, 100 * request.tolerance)) {
        result.status = Status::inaccurate;
        result.run.add_note(fmt::format("These eigenvalues are too sensitive to rounding to be trusted, as "
                                        "they are with strong convection. Those of the transposed problem "
                                        "should be the same, and differ by {:.0e} of their size.",
                                        outcome.disagreement));
    } else {
        result.status = Status::solved;
        result.complete = found.missing == 0;
        note_what_is_left_out(result, request, pencil, found);
        note_the_accuracy(result, request);
    }
}

} // namespace sparsescope
