#pragma once

#include "engine/io/text/entry_parser.hpp"
#include "engine/io/text/text_reader.hpp"

namespace sparsescope {

/// Warns of how a file's numbers were spelled, or refuses them if their decimal mark is in doubt.
void judge_spelling(const Evidence& evidence, Warnings& warnings);

/// Reads the rest of a text as exactly `declared` entries, in parallel. Indices come back counted from 0.
/// `spare` more entries will fit in the arrays without a reallocation.
template <class T>
Triplets<T> read_entries(TextReader& text, const EntryLayout& layout, Count declared, Count spare,
                         IndexBase base, Warnings& warnings, const Monitor& monitor);

} // namespace sparsescope
