#include "engine/io/candidates.hpp"

#include "engine/core/table.hpp"

namespace sparsescope {

const Candidate& choose_candidate(const std::vector<Candidate>& candidates, const ReadOptions& options) {
    using Names = std::vector<std::string>;
    if (candidates.empty()) {
        refuse("The file holds no matrix of numbers.");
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
        refuse("The file holds several that could be meant: {}.{}", list_names(candidates),
               options.wants_vector ? " Name the right-hand side b."
                                    : " Name the variable to read (--variable).");
    }
    return *best;
}

} // namespace sparsescope
