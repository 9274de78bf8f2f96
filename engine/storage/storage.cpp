#include "engine/storage/storage.hpp"

#include "engine/core/memory.hpp"

namespace sparsescope {

Count bytes_of_indices(Count indices) {
    return saturating_product(indices, sizeof(Index));
}

Count Footprint::value_bytes(ScalarType type) const {
    return saturating_product(slot_count, type.bytes());
}

Count Footprint::bytes(ScalarType type) const {
    return saturating_sum(index_bytes, value_bytes(type));
}

} // namespace sparsescope
