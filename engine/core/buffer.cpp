#include "engine/core/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace sparsescope {

void prefer_huge_pages(void* memory, std::size_t bytes) {
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
        madvise(memory, bytes, MADV_HUGEPAGE); // Only a hint, so a failure does not matter.
    }
}

void* allocate_buffer(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    const bool large = bytes >= 2 * huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, large ? huge_page : cache_line, bytes) != 0) {
        throw std::bad_alloc();
    }
    if (large) {
        prefer_huge_pages(memory, bytes);
    }
    return memory;
}

void release_buffer(void* memory) noexcept {
    std::free(memory);
}

} // namespace sparsescope
