#pragma once

#include "engine/io/text/number_table.hpp"

// A table whose lines are entries: row, column and value, or Abaqus's five columns.
namespace sparsescope {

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

} // namespace sparsescope
