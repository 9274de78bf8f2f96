#pragma once

#include "engine/io/contents.hpp"

namespace sparsescope {

/// What a number's spelling says about the decimal mark of its file.
enum class MarkEvidence {
    none,
    comma,     ///< "2,5" or "1.234,5"
    ambiguous, ///< "1,234": a little over one, or a little over a thousand
};

struct Number {
    double value = 0;
    MarkEvidence evidence = MarkEvidence::none;
    bool underflowed = false; ///< It is not zero as written, but too small for double precision.
};

/// Reads a number as C, Fortran, MATLAB or a spreadsheet writes it; nothing if the whole field is not one.
/// With an automatic mark, a lone comma is taken as the decimal mark.
/// Refuses a finite number that is too large for double precision.
std::optional<Number> parse_number(std::string_view field, DecimalMark mark = DecimalMark::automatic);

/// The two parts of "1+2i", "(1-2j)", "1.0+2.0im" or "3i", or nothing if the field does not end so.
std::optional<std::pair<std::string_view, std::string_view>> split_complex(std::string_view field);

/// Whether a digit other than 0 comes before any exponent.
bool is_nonzero_as_written(std::string_view number);

/// A number in any such spelling, if it is whole and within ±2^62.
std::optional<Count> parse_whole_number(std::string_view field);

} // namespace sparsescope
