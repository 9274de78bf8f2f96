#pragma once

#include "engine/io/text/number_table.hpp"

// A table that is meant as vectors of a known length. That length settles most of what a table leaves open.
namespace sparsescope {

/// For lines such as "1,5", which are one number or two. Gives `point` if they are two, and throws
/// AmbiguousInput if the file's `head` does not tell.
DecimalMark read_commas_in(std::string_view head, Index length, Warnings& warnings);

/// True if the table's columns are the vectors, as they are after a column of indices has been taken out.
bool settle_as_vectors(NumberTable& table, const ReadOptions& options, Warnings& warnings);

} // namespace sparsescope
