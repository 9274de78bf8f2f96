#include "engine/core/numbering.hpp"

#include <atomic>

namespace sparsescope {
namespace {

std::atomic<Index> setting = 1;

} // namespace

Index first_index() {
    return setting;
}

void set_first_index(Index first) {
    setting = first;
}

} // namespace sparsescope
