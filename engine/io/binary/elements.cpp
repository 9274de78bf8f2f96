#include "engine/io/binary/elements.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/text.hpp"

#include <array>

namespace sparsescope {

namespace {

using Kind = ElementType::Kind;

template <class Stored, class Target>
void convert(Bytes bytes, std::endian order, Target* target) {
    parallel_for(require_index(std::ssize(bytes) / Count{sizeof(Stored)}, "numbers"), [&](Index i) {
        std::array<char, sizeof(Stored)> raw{};
        std::copy_n(bytes.data() + i * sizeof(Stored), sizeof(Stored), raw.begin());
        if (order != std::endian::native) {
            std::ranges::reverse(raw);
        }
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 here is a number, and its sign is meant.
        target[i] = static_cast<Target>(std::bit_cast<Stored>(raw));
    });
}

template <class Target, class... Stored>
void convert_by_size(Bytes bytes, ElementType type, Target* target) {
    if (!((type.bytes == sizeof(Stored) && (convert<Stored>(bytes, type.order, target), true)) || ...)) {
        refuse("Numbers of {} bytes are not supported.", type.bytes);
    }
}

template <class Target>
void convert_integers(Bytes bytes, ElementType type, Target* target) {
    if (type.kind == Kind::signed_integer) {
        convert_by_size<Target, std::int8_t, std::int16_t, std::int32_t, std::int64_t>(bytes, type, target);
    } else {
        convert_by_size<Target, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(bytes, type,
                                                                                           target);
    }
}

template <class T>
Buffer<T> room_for(Bytes bytes, ElementType type) {
    const Count count = require_index(std::ssize(bytes) / type.bytes, "numbers");
    require_memory(count * Count{sizeof(T)}, "The matrix");
    return Buffer<T>(count);
}

/// The system clears a page when it is first written to, which takes one thread longer than reading into it.
void claim_pages(std::span<char> room) {
    parallel_tasks(static_cast<int>(room.size() / huge_page), [&](int page) { room[page * huge_page] = 0; });
}

} // namespace

Vector decode_values(Bytes bytes, ElementType type) {
    if (type.kind == Kind::complex) {
        if (type.bytes % 2 != 0) {
            refuse("Complex numbers of {} bytes are not supported.", type.bytes);
        }
        Buffer<Complex> values = room_for<Complex>(bytes, type);
        convert_by_size<double, float, double>(bytes.first(values.size() * type.bytes),
                                               {Kind::real, type.bytes / 2, type.order},
                                               reinterpret_cast<double*>(values.data()));
        return Vector(std::move(values));
    }
    Buffer<double> values = room_for<double>(bytes, type);
    if (type.kind == Kind::real) {
        convert_by_size<double, float, double>(bytes, type, values.data());
    } else {
        convert_integers(bytes, type, values.data());
    }
    return Vector(std::move(values));
}

Buffer<Count> decode_indices(Bytes bytes, ElementType type) {
    if (type.kind == Kind::real || type.kind == Kind::complex) {
        refuse("An array of indices does not hold integers.");
    }
    Buffer<Count> indices = room_for<Count>(bytes, type);
    convert_integers(bytes, type, indices.data());
    return indices;
}

Bytes take_elements(Bytes& bytes, Count count, int element_bytes, std::string_view what) {
    if (count < 0 || count > std::ssize(bytes) / element_bytes) {
        refuse("The file is truncated or damaged: it declares {} {}, and only {} are left for them.",
               format_count(count), what, format_bytes(std::ssize(bytes)));
    }
    const Bytes taken = bytes.first(count * element_bytes);
    bytes = bytes.subspan(taken.size());
    return taken;
}

Buffer<char> read_all(Input& input, const Monitor& monitor) {
    const std::size_t piece = std::min<std::size_t>(
        std::max<Count>(input.size().value_or(max_index), 4095) + 1, std::size_t{1} << 20);
    Buffer<char> bytes;
    for (std::size_t got = piece; got == piece;) {
        const std::size_t start = bytes.size();
        if (start + piece > bytes.capacity()) {
            const std::size_t capacity =
                std::max<std::size_t>(2 * start, start == 0 ? input.size().value_or(0) : 0) + piece;
            require_memory(static_cast<Count>(capacity), "The file's contents");
            bytes.reserve(capacity);
        }
        if (constexpr std::size_t stretch = 32 * huge_page; start > 0 && start % stretch == 0) {
            bytes.resize(std::min(start + stretch, bytes.capacity()));
            claim_pages(std::span(bytes).subspan(start));
        }
        monitor.report("Reading", input.fraction());
        bytes.resize(start + piece);
        got = input.read(std::span(bytes).subspan(start));
        bytes.resize(start + got);
    }
    return bytes;
}

void write_scalars(ByteSink& sink, const void* scalars, Count count, int bytes_each, std::endian order,
                   const Monitor& monitor) {
    constexpr Count piece = 1 << 17;
    for (Count done = 0; done < count; done += piece) {
        monitor.report("Writing", static_cast<double>(done) / static_cast<double>(count));
        std::string bytes(static_cast<const char*>(scalars) + done * bytes_each,
                          std::min(piece, count - done) * bytes_each);
        for (auto at = bytes.begin(); order != std::endian::native && at != bytes.end(); at += bytes_each) {
            std::reverse(at, at + bytes_each);
        }
        sink.write(bytes);
    }
}

} // namespace sparsescope
