#pragma once

#include "engine/core/triplets.hpp"
#include "engine/io/text/fields.hpp"
#include "engine/io/text/number.hpp"
#include "engine/io/text/text_reader.hpp"

namespace sparsescope {

/// How a text file lists entries, one on each line.
struct EntryLayout {
    bool indexed = true;  ///< A row and a column come first.
    int value_fields = 1; ///< 0 for a pattern, whose entries are 1; 2 for real and imaginary parts.
    Index rows = 0;
    Index cols = 0;
    char separator = blank_separator;
    DecimalMark decimal_mark = DecimalMark::automatic;

    [[nodiscard]] std::size_t fields() const { return (indexed ? 2 : 0) + value_fields; }
};

/// The first line on which something was seen, counted from 0 within the text that was parsed.
struct Sighting {
    static constexpr Count never = std::numeric_limits<Count>::max();
    Count line = never;

    explicit operator bool() const { return line != never; }
    void note(Count at) { line = std::min(line, at); }
};

/// What can only be judged once the whole file has been seen.
struct Evidence {
    Sighting row_zero;
    Sighting column_zero;
    Sighting last_index; ///< A row equal to the number of rows, or such a column.
    Sighting decimal_point;
    Sighting decimal_comma;
    Sighting ambiguous_comma;
    Sighting underflow;

    void note(const Number& number, std::string_view field, Count line);
    void absorb(const Evidence& later, Count line_offset);
};

template <class T>
struct ParsedLines {
    Triplets<T> entries; ///< Each index is one less than written.
    Evidence evidence;
    Count lines = 0;   ///< Lines parsed, which leaves out a faulty one.
    std::string fault; ///< Why parsing stopped early; empty if it did not.
};

/// Parses whole lines, each ending in a line feed, and stops before entry number `most_entries + 1`.
/// Indices may run from 0 to the layout's size, since their base is not known yet.
template <class T>
void parse_entries(std::string_view text, const EntryLayout& layout, Count most_entries,
                   ParsedLines<T>& parsed);

/// Warns of how a file's numbers were spelled, or refuses them if their decimal mark is in doubt.
void judge_spelling(const Evidence& evidence, Warnings& warnings);

/// Reads the rest of a text as exactly `declared` entries, in parallel. Indices come back counted from 0.
/// `spare` more entries will fit in the arrays without a reallocation.
template <class T>
Triplets<T> read_entries(TextReader& text, const EntryLayout& layout, Count declared, Count spare,
                         IndexBase base, Warnings& warnings, const Monitor& monitor);

} // namespace sparsescope
