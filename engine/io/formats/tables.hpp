#pragma once

#include "engine/io/text/number_table.hpp"

// The two readings of a table of numbers other than as a dense matrix.
namespace sparsescope {

// A table whose lines are entries: row, column and value, or Abaqus's five columns.

/// Whether the heading says so. If it does, the columns are put in the order that it gives.
bool follow_triplet_heading(NumberTable& table, Warnings& warnings);

/// Whether the first columns could be indices.
bool could_be_triplets(const NumberTable& table);

/// Moves a size line that is as wide as the entries into `opening`.
void separate_size_line(NumberTable& table);

Contents read_triplets(const NumberTable& table, const ReadOptions& options, Warnings warnings,
                       const Monitor& monitor);

/// The entries that an array of numbers lists, as MATLAB's spconvert takes them.
Contents array_as_triplets(Contents array, const ReadOptions& options, const Monitor& monitor);

// A table that is meant as vectors of a known length. That length settles most of what a table leaves open.

/// For lines such as "1,5", which are one number or two. Gives `point` if they are two, and throws
/// AmbiguousInput if the file's `head` does not tell.
DecimalMark read_commas_in(std::string_view head, Index length, Warnings& warnings);

/// True if the table's columns are the vectors, as they are after a column of indices has been taken out.
bool settle_as_vectors(NumberTable& table, const ReadOptions& options, Warnings& warnings);

} // namespace sparsescope
