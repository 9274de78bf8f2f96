#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/vector.hpp"
#include "engine/io/input.hpp"
#include "engine/io/output_file.hpp"

#include <bit>

namespace sparsescope {

/// How a binary file stores one number.
struct ElementType {
    enum class Kind { signed_integer, unsigned_integer, real, complex };

    Kind kind = Kind::real;
    int bytes = 8;
    std::endian order = std::endian::little;
};

using Bytes = std::span<const char>;

/// Both refuse a type that they cannot convert.
Vector decode_values(Bytes bytes, ElementType type);
Buffer<Count> decode_indices(Bytes bytes, ElementType type);

/// The first `count` elements of `bytes`, which moves past them. Refuses if there are fewer; `what` names
/// them.
Bytes take_elements(Bytes& bytes, Count count, int element_bytes, std::string_view what);

/// The rest of an input, within the free memory.
Buffer<char> read_all(Input& input, const Monitor& monitor);

/// Writes scalars (a complex number is two) in the byte order given.
void write_scalars(ByteSink& sink, const void* scalars, Count count, int bytes_each, std::endian order,
                   const Monitor& monitor);

template <class Array>
void write_array(ByteSink& sink, const Array& array, std::endian order, const Monitor& monitor) {
    constexpr int bytes_each = sizeof(Real<typename Array::value_type>);
    write_scalars(sink, array.data(), bytes_of(array) / bytes_each, bytes_each, order, monitor);
}

} // namespace sparsescope
