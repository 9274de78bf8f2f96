#pragma once

#include "engine/core/scalar.hpp"

namespace sparsescope {

/// Bytes that can still be allocated without swapping, within any control-group limit.
Count available_memory();
Count installed_memory();

/// Throws MemoryError unless `bytes` are available. `what` starts the sentence: "The matrix in ELL".
void require_memory(Count bytes, std::string_view what);

/// Throws MemoryError unless `count` things (`what`: "entries") can be numbered in 32 bits.
Index require_index(Count count, std::string_view what);

/// Products and sums of non-negative sizes. They stop at the largest Count, which no budget admits.
Count saturating_product(Count a, Count b);
Count saturating_sum(Count a, Count b);

} // namespace sparsescope
