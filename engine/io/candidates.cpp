#include "engine/io/candidates.hpp"

#include "engine/core/table.hpp"
#include <array>

namespace sparsescope {

namespace {

/// Where vectors of that length are wanted.
std::pair<bool, int> obscurity_as_vectors(const Candidate& candidate, Count length) {
    const bool is_matrix = candidate.rows > 1 && candidate.rows <= candidate.cols;
    if (!candidate.has_length(length)) {
        return {true, 10 + static_cast<int>(candidate.rank != Candidate::Rank::vector)};
    }
    if (is_rhs_name(candidate.field()) && (!is_matrix || candidate.field() == "b")) {
        return {false, candidate.field() == "b" ? static_cast<int>(candidate.name == "b") : 2};
    }
    return {true, is_matrix ? 1 : std::min(candidate.rows, candidate.cols) == 1 ? -1 : 0};
}

/// The least is the most obvious. A usual name outranks the kind, but an area called A is not the matrix.
std::pair<bool, int> obscurity(const Candidate& candidate, const ReadOptions& options) {
    const std::string& name = candidate.name;
    const bool wants_vector = options.wants_vector;
    if (options.length > 0 && candidate.rows > 0) {
        return obscurity_as_vectors(candidate, options.length);
    }
    const bool fits =
        wants_vector ? candidate.rank <= Candidate::Rank::vector : candidate.rank < Candidate::Rank::vector;
    const bool usual = wants_vector ? name == "Problem.b" || name == "b" || name == "rhs"
                                    : name == "Problem.A" || name == "A";
    if (usual && fits) {
        return {false, name.starts_with("Problem.") ? 0 : static_cast<int>(name.size())};
    }
    return {true, wants_vector && candidate.rank == Candidate::Rank::vector
                      ? -1
                      : static_cast<int>(candidate.rank)};
}

} // namespace

bool is_rhs_name(std::string_view name) {
    constexpr std::array names{"b", "f", "rhs", "load", "loads", "force", "forces"};
    return std::ranges::count(names, lower_case(name)) > 0;
}

const Candidate& choose_candidate(const std::vector<Candidate>& candidates, const ReadOptions& options) {
    if (candidates.empty()) {
        refuse("The file holds no matrix of numbers.");
    }
    for (const Candidate& candidate : candidates) {
        if (options.on_variable) {
            options.on_variable(candidate.name);
        }
    }
    const auto order = [&](const Candidate& candidate) { return obscurity(candidate, options); };
    const auto best = options.variable.empty()
                          ? std::ranges::min_element(candidates, {}, order)
                          : std::ranges::find(candidates, options.variable, &Candidate::name);
    if (best == candidates.end()) {
        refuse("The file holds no {}. It holds {}.", quote(options.variable), list_names(candidates));
    }
    if (best->rank == Candidate::Rank::unreadable) {
        refuse("The variable {} has more than two dimensions.", quote(best->name));
    }
    if (options.variable.empty() && std::ranges::count(candidates, order(*best), order) > 1) {
        throw AmbiguousInput(fmt::format(
            "The file holds several that could be meant: {}. {}", list_names(candidates),
            !options.wants_vector ? "Name the variable to read (`variable`)."
            : options.length > 0  ? "Name the variable to read (`rhs-variable` or `guess-variable`)."
                                  : "Save the one that you mean in a file of its own."));
    }
    return *best;
}

} // namespace sparsescope
