#include "engine/io/text/entry_parser.hpp"

#include "engine/core/text.hpp"

#include <fast_float/fast_float.h>

#include <array>

namespace sparsescope {
namespace {

struct Entry {
    Count row = 1;
    Count column = 1;
    std::array<double, 2> parts{1, 0};
};

/// Reads lines in their usual spelling, fast. Any other line is left to `LineParser`.
/// The line feed that ends the text stops every scan, so none checks for the end.
class PlainScanner {
public:
    PlainScanner(const EntryLayout& layout, const char* end) : layout_(layout), end_(end) {}

    /// The start of the next line, or null if this one is not plain.
    const char* scan(const char* at, Entry& entry) const {
        skip_blanks(at);
        if (layout_.indexed && !(scan_index(at, entry.row) && skip_gap(at) && scan_index(at, entry.column))) {
            return nullptr;
        }
        for (int part = 0; part < layout_.value_fields; ++part) {
            if (((layout_.indexed || part > 0) && !skip_gap(at)) || !scan_value(at, entry.parts[part])) {
                return nullptr;
            }
        }
        skip_blanks(at);
        return *at == '\n' ? at + 1 : nullptr;
    }

private:
    static void skip_blanks(const char*& at) {
        while (*at == ' ' || *at == '\t' || *at == '\r') {
            ++at;
        }
    }

    bool skip_gap(const char*& at) const {
        const char* const start = at;
        skip_blanks(at);
        if (*at == layout_.separator) {
            skip_blanks(++at);
        }
        return at != start;
    }

    static bool scan_index(const char*& at, Count& index) {
        const char* const start = at;
        std::uint64_t value = 0;
        for (unsigned digit = *at - '0'; digit < 10; digit = *++at - '0') {
            value = value * 10 + digit;
        }
        index = static_cast<Count>(value);
        return at != start && at - start <= 18;
    }

    bool scan_value(const char*& at, double& value) const {
        const fast_float::from_chars_result result = fast_float::from_chars(at, end_, value);
        const bool underflowed = value == 0 && is_nonzero_as_written({at, result.ptr});
        at = result.ptr;
        return result.ec == std::errc{} && std::isfinite(value) && !underflowed;
    }

    EntryLayout layout_;
    const char* end_;
};

/// Reads a line in any spelling, or refuses it with the cause.
class LineParser {
public:
    explicit LineParser(const EntryLayout& layout) : layout_(layout) {}

    /// False for a line without data.
    bool parse(std::string_view line, Count line_number, Entry& entry, Evidence& evidence) {
        const std::string_view data = data_of(line);
        split_fields(data, layout_.separator, fields_);
        if (fields_.empty()) {
            return false;
        }
        if (fields_.size() != layout_.fields()) {
            refuse_field_count(data);
        }
        auto field = fields_.begin();
        if (layout_.indexed) {
            entry.row = index(*field++, "row");
            entry.column = index(*field++, "column");
        }
        for (int part = 0; part < layout_.value_fields; ++part) {
            entry.parts[part] = value(*field++, line_number, evidence);
        }
        return true;
    }

private:
    [[noreturn]] void refuse_field_count(std::string_view data) const {
        constexpr std::array indexed{"a row and a column", "a row, a column and a value",
                                     "a row, a column, a real part and an imaginary part"};
        const std::string found = format_count(std::ssize(fields_), "field", "fields");
        if (layout_.indexed) {
            refuse("Expected {}, but found {}: {}.", indexed[layout_.value_fields], found, quote(data));
        }
        refuse("An array file has one value per line{}, column by column, but this line has {}: {}.{}",
               layout_.value_fields == 2 ? " (its real and imaginary parts)" : "", found, quote(data),
               fields_.size() > layout_.fields() ? " It could mean the matrix as drawn or its transpose."
                                                 : "");
    }

    static Count index(std::string_view field, std::string_view what) {
        const std::optional<Count> number = parse_whole_number(field);
        if (!number) {
            refuse("The {} index {} is not a whole number.", what, quote(field));
        }
        return *number;
    }

    double value(std::string_view field, Count line_number, Evidence& evidence) const {
        const std::optional<Number> number = parse_number(field, layout_.decimal_mark);
        if (!number) {
            refuse("The value {} is not a number.", quote(field));
        }
        evidence.note(*number, field, line_number);
        return number->value;
    }

    EntryLayout layout_;
    std::vector<std::string_view> fields_;
};

void check_index(Count index, Index size, std::string_view what, Count line, Sighting& zero, Sighting& last) {
    if (index < 0 || index > size) {
        refuse("The {0} index {1} is out of range: the matrix has {2} {0}{3}.", what, index, size,
               size == 1 ? "" : "s");
    }
    if (index == 0) {
        zero.note(line);
    }
    if (index == size) {
        last.note(line);
    }
}

void check_position(const Entry& entry, const EntryLayout& layout, Count line, Evidence& evidence) {
    if (entry.row <= 0 || entry.row >= layout.rows || entry.column <= 0 || entry.column >= layout.cols) {
        check_index(entry.row, layout.rows, "row", line, evidence.row_zero, evidence.last_index);
        check_index(entry.column, layout.cols, "column", line, evidence.column_zero, evidence.last_index);
    }
}

template <class T>
void parse_lines(std::string_view text, const EntryLayout& layout, Count most_entries,
                 ParsedLines<T>& parsed) {
    const char* const end = text.data() + text.size();
    const PlainScanner scanner(layout, end);
    LineParser parser(layout);
    Triplets<T>& entries = parsed.entries;
    const bool points_are_decimal = layout.decimal_mark != DecimalMark::comma;
    Entry entry;
    for (const char* at = text.data(); at != end; ++parsed.lines) {
        const char* next = points_are_decimal ? scanner.scan(at, entry) : nullptr;
        if (next == nullptr) {
            next = std::find(at, end, '\n') + 1;
            if (!parser.parse({at, next - 1}, parsed.lines, entry, parsed.evidence)) {
                at = next;
                continue;
            }
        } else if (!parsed.evidence.decimal_point && std::find(at, next, '.') != next) {
            parsed.evidence.decimal_point.note(parsed.lines);
        }
        if (entries.size() == most_entries) {
            refuse("There are more entries than the size line declares.");
        }
        if (layout.indexed) {
            check_position(entry, layout, parsed.lines, parsed.evidence);
            entries.row.push_back(static_cast<Index>(entry.row - 1));
            entries.column.push_back(static_cast<Index>(entry.column - 1));
        }
        entries.value.push_back(make_scalar<T>(entry.parts[0], entry.parts[1]));
        at = next;
    }
}

} // namespace

void Evidence::note(const Number& number, std::string_view field, Count line) {
    if (number.underflowed) {
        underflow.note(line);
    }
    if (number.evidence == MarkEvidence::comma) {
        decimal_comma.note(line);
    } else if (number.evidence == MarkEvidence::ambiguous) {
        ambiguous_comma.note(line);
    } else if (field.find('.') != std::string_view::npos) {
        decimal_point.note(line);
    }
}

void Evidence::absorb(const Evidence& later, Count line_offset) {
    for (const auto member :
         {&Evidence::row_zero, &Evidence::column_zero, &Evidence::last_index, &Evidence::decimal_point,
          &Evidence::decimal_comma, &Evidence::ambiguous_comma, &Evidence::underflow}) {
        if (later.*member) {
            (this->*member).note((later.*member).line + line_offset);
        }
    }
}

template <class T>
void parse_entries(std::string_view text, const EntryLayout& layout, Count most_entries,
                   ParsedLines<T>& parsed) {
    parsed.entries.row.clear();
    parsed.entries.column.clear();
    parsed.entries.value.clear();
    parsed.evidence = {};
    parsed.lines = 0;
    parsed.fault.clear();
    try {
        parse_lines(text, layout, most_entries, parsed);
    } catch (const InputError& error) {
        parsed.fault = error.what();
    }
}

template void parse_entries(std::string_view, const EntryLayout&, Count, ParsedLines<double>&);
template void parse_entries(std::string_view, const EntryLayout&, Count, ParsedLines<Complex>&);

} // namespace sparsescope
