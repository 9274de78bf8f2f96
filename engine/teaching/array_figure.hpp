#pragma once

#include "engine/teaching/anatomy.hpp"

// An anatomy as a picture, and in words. Rows, columns and slots count from `base`.

namespace sparsescope {

/// Entries that the format keeps together share a hue.
Grid grid_of(const Anatomy& anatomy);
/// Each slot takes the hue that its cells have in `grid`.
Shelf shelf_of(const Anatomy& anatomy, const Grid& grid, int base);
/// The matrix, and a shelf for each.
Figure figure_of(std::span<const Anatomy> anatomies, int base);

/// Stresses a cell and its slots, in such a figure.
void light_cell(Figure& figure, std::span<const Anatomy> anatomies, Position cell);
/// Stresses a slot, the span that it opens, its cells, and their slots on the other shelves.
void light_slot(Figure& figure, std::span<const Anatomy> anatomies, int shelf, Place place);

/// "row 2, column 3"
std::string name_cell(Position cell, int base);
/// "values[3]"
std::string name_slot(const Anatomy& anatomy, Place place, int base);
std::string describe_cell(std::span<const Anatomy> anatomies, Position cell, int base);
std::string describe_slot(const Anatomy& anatomy, Place place, int base);

/// A table for each array, and the matrix. It needs no package.
std::string as_latex(std::span<const Anatomy> anatomies, int base, std::string_view name);

} // namespace sparsescope
