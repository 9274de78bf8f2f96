#include "engine/io/text/entry_parser.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"
#include "engine/io/pipeline.hpp"

namespace sparsescope {
namespace {

/// Small enough that a piece and its entries stay in a core's own cache.
constexpr std::size_t piece_bytes = std::size_t{256} << 10;

template <class T>
struct Piece {
    Buffer<char> text;
    ParsedLines<T> parsed;

    void parse(const EntryLayout& layout, Count most_entries) {
        parse_entries({text.data(), text.size()}, layout, most_entries, parsed);
    }
};

template <class T>
void append(Buffer<T>& all, const Buffer<T>& more) {
    const std::size_t start = all.size();
    all.resize(start + more.size());
    std::ranges::copy(more, all.data() + start);
}

/// Refuses a count that the file cannot hold, or that memory cannot, before anything is allocated for it.
template <class T>
void reserve(Triplets<T>& entries, const TextReader& text, const EntryLayout& layout, Count declared,
             Count spare) {
    const std::optional<Count> size = text.input().size();
    if (size && declared > *size / (2 * static_cast<Count>(layout.fields())) + 1) {
        refuse("The file is truncated: its size line declares {}, and {} cannot hold so many.",
               format_count(declared, "entry", "entries"), format_bytes(*size));
    }
    const Count capacity = require_index(declared, "entries") + spare;
    require_memory(capacity * (Count{sizeof(T)} + (layout.indexed ? Count{2 * sizeof(Index)} : 0)),
                   "The matrix");
    if (layout.indexed) {
        entries.reserve(capacity);
    } else {
        entries.value.reserve(capacity);
    }
}

void judge_decimal_mark(const Evidence& seen, Warnings& warnings) {
    const Count comma = std::min(seen.decimal_comma.line, seen.ambiguous_comma.line);
    if (comma == Sighting::never) {
        return;
    }
    if (seen.decimal_point) {
        refuse("Line {}: A value has a comma, but line {} has a decimal point. If commas separate thousands, "
               "set "
               "the decimal mark to point (`decimal-mark point`).",
               comma, seen.decimal_point.line);
    }
    if (!seen.decimal_comma) {
        refuse(
            "Line {}: The comma in a value is ambiguous: it could be a decimal mark or separate thousands. "
            "Set the decimal mark (`decimal-mark comma`, or point).",
            comma);
    }
    warnings.emplace_back(decimal_comma_warning);
}

bool counts_from_zero(const Evidence& seen, IndexBase base, Warnings& warnings) {
    const Count zero = std::min(seen.row_zero.line, seen.column_zero.line);
    if (base == IndexBase::zero) {
        if (seen.last_index) {
            refuse("Line {}: An index equals the matrix's size, which is out of range when counting from 0.",
                   seen.last_index.line);
        }
        return true;
    }
    if (zero == Sighting::never) {
        return false;
    }
    if (base == IndexBase::automatic && seen.row_zero && seen.column_zero && !seen.last_index) {
        warnings.emplace_back(zero_based_warning);
        return true;
    }
    if (seen.last_index) {
        refuse("Line {}: The index 0 is out of range. Indices count from 1, as line {} shows.", zero,
               seen.last_index.line);
    }
    refuse(
        "Line {}: The index 0 is out of range, since indices count from 1. If this file counts from 0, set "
        "the index base to 0 (`index-base 0`).",
        zero);
}

} // namespace

void judge_spelling(const Evidence& evidence, Warnings& warnings) {
    if (evidence.underflow) {
        warnings.push_back(
            fmt::format("Line {} has a value too small for double precision. Such values were read as zero.",
                        evidence.underflow.line));
    }
    judge_decimal_mark(evidence, warnings);
}

template <class T>
Triplets<T> read_entries(TextReader& text, const EntryLayout& layout, Count declared, Count spare,
                         IndexBase base, Warnings& warnings, const Monitor& monitor) {
    Triplets<T> entries{layout.rows, layout.cols};
    reserve(entries, text, layout, declared, spare);
    Evidence evidence;
    Count line = text.line_number();

    const auto fetch = [&](Piece<T>& piece) {
        monitor.report("Reading", text.input().fraction());
        return text.next_lines(piece.text, piece_bytes);
    };
    const auto commit = [&](Piece<T>& piece) {
        const ParsedLines<T>& parsed = piece.parsed;
        if (const Count room = declared - entries.size(); parsed.entries.size() > room) {
            piece.parse(layout, room); // Finds the line of the first entry too many.
        }
        if (!parsed.fault.empty()) {
            const bool cut_off = text.last_line_was_open() &&
                                 std::ranges::count(piece.text, '\n') == parsed.lines + 1 &&
                                 entries.size() + parsed.entries.size() < declared;
            refuse("Line {}: {}{}", line + parsed.lines,
                   cut_off ? "The file is truncated within this line. " : "", parsed.fault);
        }
        append(entries.row, parsed.entries.row);
        append(entries.column, parsed.entries.column);
        append(entries.value, parsed.entries.value);
        evidence.absorb(parsed.evidence, line);
        line += parsed.lines;
    };
    run_pipeline<Piece<T>>(fetch, [&](Piece<T>& piece) { piece.parse(layout, declared); }, commit);

    if (entries.size() < declared) {
        refuse("Line {}: The file is truncated: it ends after {} of the {} that its size line declares.",
               line - 1, format_count(entries.size()), format_count(declared, "entry", "entries"));
    }
    if (text.last_line_was_open() && declared > 0) {
        warnings.emplace_back(open_last_line_warning);
    }
    judge_spelling(evidence, warnings);
    if (layout.indexed && counts_from_zero(evidence, base, warnings)) {
        parallel_for(entries.size(), [&](Index k) {
            ++entries.row[k];
            ++entries.column[k];
        });
    }
    return entries;
}

template Triplets<double> read_entries(TextReader&, const EntryLayout&, Count, Count, IndexBase, Warnings&,
                                       const Monitor&);
template Triplets<Complex> read_entries(TextReader&, const EntryLayout&, Count, Count, IndexBase, Warnings&,
                                        const Monitor&);

} // namespace sparsescope
