#include "engine/core/pattern.hpp"

#include "engine/core/memory.hpp"

namespace sparsescope {

Index Pattern::longest_row(Index begin, Index end) const {
    Index longest = 0;
    for (Index i = begin; i < end; ++i) {
        longest = std::max(longest, row_length(i));
    }
    return longest;
}

void lengths_to_starts(Buffer<Index>& starts) {
    Count total = 0;
    starts[0] = 0;
    for (Index& start : starts) {
        total += start;
        start = static_cast<Index>(total);
    }
    require_index(total, "entries");
}

} // namespace sparsescope
