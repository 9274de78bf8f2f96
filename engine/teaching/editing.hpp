#pragma once

#include "engine/teaching/anatomy.hpp"

namespace sparsescope {

/// The most rows and columns whose numbers can be read on a screen.
inline constexpr Index largest_sketch = 24;

bool is_small(const Matrix& matrix);
Matrix blank_matrix(Index rows, Index cols);
/// From rows such as "4 . -1", where a dot is no entry.
Matrix parse_sketch(const std::vector<std::string>& rows);
/// "2.5" or "1+2i"; nothing for a blank or a dot. Refuses anything else, and what is not finite.
std::optional<Complex> parse_entry(std::string_view text);

/// What an edit does to the cell's mirror image.
enum class Mirror { none, same, conjugate };

/// Without a value, the entry is removed.
Matrix with_entry(const Matrix& matrix, Position cell, std::optional<Complex> value,
                  Mirror mirror = Mirror::none);
/// Cut, or extended with empty rows and columns.
Matrix resized(const Matrix& matrix, Index rows, Index cols);
/// The least whole number from 1 on that is no entry's value, so that the new entry can be told apart.
double unused_value(const Matrix& matrix);

struct Piece {
    Position corner{};
    Matrix matrix{};
};

/// All of a small matrix. For a larger one, the cells in [first, end) if they are few, and otherwise a square
/// with entries near `centre`.
Piece piece_of(const Matrix& matrix, Position first, Position end, Position centre);

/// Marks the slots of `shelf`, which shows `after`, that an edit had to write. Returns a sentence on them.
std::string mark_changes(Shelf& shelf, const Anatomy& before, const Anatomy& after);

} // namespace sparsescope
