#include "engine/io/formats/matlab_variables.hpp"

#include "engine/core/text.hpp"
#include "engine/io/formats/matlab.hpp"
#include "engine/io/formats/matlab4.hpp"

#include <zlib.h>

#include <cstring>

namespace sparsescope {
namespace {

constexpr ElementType word{ElementType::Kind::unsigned_integer, 4, std::endian::native};

/// Takes one element off `rest`, and gives its data. A small one lies within its tag.
Bytes take_part(Bytes& rest) {
    const Bytes tag = take_elements(rest, 2, 4, "tag fields");
    const Buffer<Count> fields = decode_indices(tag, word);
    if (fields[0] > 0xFFFF) {
        return tag.subspan(4, std::min<Count>(fields[0] >> 16, 4));
    }
    return take_elements(rest, (fields[1] + 7) / 8, 8, "words of a variable's part").first(fields[1]);
}

/// After its tag, a variable has its flags, its dimensions unless it is an object, and its name.
std::string name_of(Count type, Bytes body) {
    constexpr Count compressed = 15;
    constexpr Count opaque = 17;
    std::vector<char> start(1024);
    if (type == compressed) {
        uLongf length = start.size();
        const int status = uncompress(reinterpret_cast<Bytef*>(start.data()), &length,
                                      reinterpret_cast<const Bytef*>(body.data()), body.size());
        if (status != Z_OK && status != Z_BUF_ERROR) { // The second means that there is more.
            refuse("A compressed variable is damaged.");
        }
        body = Bytes(start).subspan(8);
    }
    const Buffer<Count> flags = decode_indices(take_part(body), word);
    if (flags.empty() || (flags[0] & 0xFF) != opaque) {
        take_part(body);
    }
    const Bytes name = take_part(body);
    return {name.begin(), name.end()};
}

} // namespace

void require_extensible(const Input& earlier) {
    const bool foreign = is_matlab(earlier) && !earlier.head().starts_with("MATLAB 7.3") &&
                         (earlier.head()[126] == 'I') != (std::endian::native == std::endian::little);
    if (foreign || (!is_matlab(earlier) && is_matlab4(earlier))) {
        refuse("This MAT file is {}, so writing to it would lose its other variables. Choose another name.",
               foreign ? "in another byte order" : "of version 4");
    }
}

OtherVariables::OtherVariables(Bytes file, const std::vector<std::string>& replaced)
    : header_(file.data(), 128) {
    // The header holds the position of the data of MATLAB's objects, which must follow it.
    constexpr std::size_t position_at = 116;
    Count objects_at = 0;
    std::memcpy(&objects_at, &header_[position_at], sizeof objects_at);
    Count position = std::ssize(header_);
    try {
        for (Bytes rest = file.subspan(header_.size()); !rest.empty();) {
            const char* const start = rest.data();
            const Buffer<Count> tag = decode_indices(take_elements(rest, 2, 4, "tag fields"), word);
            const Bytes body = take_elements(rest, tag[1], 1, "bytes of a variable");
            if (start - file.data() == objects_at) {
                std::memcpy(&header_[position_at], &position, sizeof position);
            }
            if (body.empty() || std::ranges::count(replaced, name_of(tag[0], body)) == 0) {
                position += std::ssize(kept_.emplace_back(start, rest.data()));
            }
        }
    } catch (const InputError& error) {
        refuse("The MAT file that would be written to has variables that cannot be kept. {} Choose another "
               "name.",
               error.what());
    }
}

void OtherVariables::write(ByteSink& sink) const {
    sink.write(header_);
    for (const Bytes variable : kept_) {
        sink.write({variable.data(), variable.size()});
    }
}

} // namespace sparsescope
