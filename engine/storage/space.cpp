#include "engine/storage/space.hpp"

#include "engine/core/buffer.hpp"
#include "engine/core/error.hpp"
#include "engine/core/memory.hpp"

#include <cstring>

namespace sparsescope {
namespace {

template <class Work>
void for_each_piece(Count bytes, const Work& work) {
    constexpr Count piece = Count{2} << 20;
    parallel_tasks(static_cast<int>((bytes + piece - 1) / piece),
                   [&](int k) { work(k * piece, std::min(piece, bytes - k * piece)); });
}

} // namespace

Count ArraySet::bytes() const {
    Count total = 0;
    for (const NamedArray& array : arrays) {
        total += array.bytes();
    }
    return total;
}

void Space::charge(Count bytes) {
    if (bytes > budget_ - built.bytes()) {
        throw MemoryError("The converted matrix would take more memory than is allowed.");
    }
}

std::shared_ptr<void> HostSpace::allocate(Count bytes) {
    require_memory(bytes, "The form");
    return {allocate_buffer(std::max<Count>(bytes, 1)), release_buffer};
}

void HostSpace::clear(void* memory, Count bytes) {
    for_each_piece(bytes,
                   [&](Count at, Count length) { std::memset(static_cast<char*>(memory) + at, 0, length); });
}

void HostSpace::copy_in(void* memory, const void* host, Count bytes) {
    for_each_piece(bytes, [&](Count at, Count length) {
        std::memcpy(static_cast<char*>(memory) + at, static_cast<const char*>(host) + at, length);
    });
}

void HostSpace::copy_out(void* host, const void* memory, Count bytes) {
    copy_in(host, memory, bytes); // NOLINT(readability-suspicious-call-argument): both sides are the host.
}

Index HostSpace::scan(Index* lengths, Count count) {
    Count total = 0;
    for (Count k = 0; k < count; ++k) {
        const Index length = lengths[k];
        lengths[k] = static_cast<Index>(total);
        total += length;
    }
    return lengths[count] = require_index(total, "slots");
}

} // namespace sparsescope
