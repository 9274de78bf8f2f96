#pragma once

#include "engine/core/scalar.hpp"

#include <memory>
#include <vector>

namespace sparsescope {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// For a large array that is not yet filled. Page faults otherwise cost as much as filling it.
void prefer_huge_pages(void* memory, std::size_t bytes);

void* allocate_buffer(std::size_t bytes);
void release_buffer(void* memory) noexcept;

/// Leaves new elements uninitialised, so that the threads that fill an array are the first to touch it.
template <class T>
struct BufferAllocator {
    using value_type = T;

    BufferAllocator() = default;
    template <class U>
    explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_buffer(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t /*count*/) noexcept { release_buffer(memory); }

    template <class U>
        requires std::is_trivially_copyable_v<U>
    void construct(U* /*element*/) noexcept {}

    bool operator==(const BufferAllocator&) const = default;
};

/// A large array. `Buffer<T>(n)` and `resize(n)` do not zero it; `Buffer<T>(n, T{})` does.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

template <class T>
using SharedBuffer = std::shared_ptr<const Buffer<T>>;

template <class T>
SharedBuffer<T> share(Buffer<T> buffer) {
    return std::make_shared<const Buffer<T>>(std::move(buffer));
}

/// The bytes held by some arrays together.
template <class... Arrays>
Count bytes_of(const Arrays&... arrays) {
    return static_cast<Count>((0 + ... + (arrays.size() * sizeof(typename Arrays::value_type))));
}

} // namespace sparsescope
