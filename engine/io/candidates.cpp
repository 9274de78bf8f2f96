#include "engine/io/candidates.hpp"

#include "engine/core/table.hpp"

namespace sparsescope {

const Candidate& choose_candidate(const std::vector<Candidate>& candidates, const ReadOptions& options) {
    using Names = std::vector<std::string>;
    if (candidates.empty()) {
        refuse("The file holds no matrix of numbers.");
    }
    for (const Candidate& candidate : candidates) {
        if (options.on_variable) {
            options.on_variable(candidate.name);
        }
    }
    const Names usual = options.wants_vector ? Names{"Problem.b", "b", "rhs"} : Names{"Problem.A", "A"};
    for (const std::string& name : options.variable.empty() ? usual : Names{options.variable}) {
        if (const auto found = std::ranges::find(candidates, name, &Candidate::name);
            found != candidates.end()) {
            return *found;
        }
    }
    if (!options.variable.empty()) {
        refuse("The file holds no {}. It holds {}.", quote(options.variable), list_names(candidates));
    }
    const auto best = options.wants_vector ? std::ranges::max_element(candidates, {}, &Candidate::rank)
                                           : std::ranges::min_element(candidates, {}, &Candidate::rank);
    if (std::ranges::count(candidates, best->rank, &Candidate::rank) > 1) {
        throw AmbiguousInput(fmt::format("The file holds several that could be meant: {}. Name the variable to read ({}).", list_names(candidates),
               options.wants_vector ? "--rhs-variable or --guess-variable" : "--variable"));
    }
    return *best;
}

} // namespace sparsescope
