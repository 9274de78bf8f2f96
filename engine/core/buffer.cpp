#include "engine/core/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace sparsescope {

void* allocate_buffer(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const bool large = bytes >= 2 * huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, large ? huge_page : cache_line, bytes) != 0) {
        throw std::bad_alloc();
    }
    if (large) {
        // Only a hint. Page faults otherwise cost as much as filling the array.
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
    return memory;
}

void release_buffer(void* memory) noexcept {
    std::free(memory);
}

} // namespace sparsescope
