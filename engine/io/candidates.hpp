#pragma once

#include "engine/io/contents.hpp"

namespace sparsescope {

/// One of the things in a file that holds several.
struct Candidate {
    enum class Rank { sparse, dense, vector, unreadable, scalar };

    std::string name;
    Rank rank;

    static Rank rank_of(bool sparse, Count rows, Count cols) {
        if (sparse) {
            return Rank::sparse;
        }
        if (rows == 1 && cols == 1) {
            return Rank::scalar;
        }
        return std::min(rows, cols) > 1 ? Rank::dense : Rank::vector;
    }
};

/// The one that the options name; else the obvious one: by its name, or as the only one of its rank.
/// Refuses with the list of names if there is none such.
const Candidate& choose_candidate(const std::vector<Candidate>& candidates, const ReadOptions& options);

} // namespace sparsescope
