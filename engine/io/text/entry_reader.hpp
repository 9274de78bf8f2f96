#pragma once

#include "engine/io/text/entry_parser.hpp"
#include "engine/io/text/text_reader.hpp"

namespace sparsescope {

/// Reads the rest of a text as exactly `declared` entries, in parallel. Indices come back counted from 0.
/// `spare` more entries will fit in the arrays without a reallocation.
template <class T>
Triplets<T> read_entries(TextReader& text, const EntryLayout& layout, Count declared, Count spare,
                         IndexBase base, Warnings& warnings, const Monitor& monitor);

} // namespace sparsescope
