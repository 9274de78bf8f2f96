#pragma once

#include "engine/io/contents.hpp"

namespace sparsescope {

/// One of the things in a file that holds several.
struct Candidate {
    enum class Rank { sparse, dense, vector, unreadable, scalar };

    std::string name;
    Rank rank;
    Count rows = 0; ///< Both are 0 if the size is not known.
    Count cols = 0;

    static Candidate of(std::string name, bool sparse, Count rows, Count cols) {
        return {std::move(name), rank_of(sparse, rows, cols), rows, cols};
    }

    /// Whether it is one vector of that length, or several as columns.
    [[nodiscard]] bool has_length(Count length) const {
        return cols > 0 && (rows == length || (rows == 1 && cols == length));
    }
    /// The name without the structs that hold it.
    [[nodiscard]] std::string_view field() const {
        return std::string_view(name).substr(name.rfind('.') + 1);
    }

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

/// Whether people call a right-hand side so: b, f, rhs and the like, in any letter case.
bool is_rhs_name(std::string_view name);

/// The one that the options name; else the obvious one: by its name, or as the only one of its rank.
/// Refuses with the list of names if there is none such.
const Candidate& choose_candidate(const std::vector<Candidate>& candidates, const ReadOptions& options);

} // namespace sparsescope
