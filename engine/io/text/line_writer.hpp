#pragma once

#include "engine/core/buffer.hpp"
#include "engine/core/monitor.hpp"
#include "engine/io/output_file.hpp"
#include "engine/io/pipeline.hpp"

#include <charconv>

namespace sparsescope {

/// Appends numbers to a buffer that is known to have room.
class TextCursor {
public:
    /// The most that one number and the character after it take.
    static constexpr std::size_t widest_number = 26;

    explicit TextCursor(char* at) : at_(at) {}

    /// Writes the fewest digits that read back bit for bit, and then `after`.
    template <class Number>
    void put(Number number, char after) {
        at_ = std::to_chars(at_, at_ + widest_number, number).ptr;
        *at_++ = after;
    }

    /// As `put`, for a value that must be written without an exponent.
    void put_integer(double whole, char after) { put(static_cast<Count>(whole), after); }

    void put_text(std::string_view text) { at_ += text.copy(at_, text.size()); }

    [[nodiscard]] char* position() const { return at_; }

private:
    char* at_;
};

/// Formats items [0, count) in parallel and writes them in order.
/// `format(begin, end, cursor)` may write up to `numbers_per_item` numbers for each item.
template <class Format>
void write_lines(ByteSink& file, Count count, Count numbers_per_item, const Format& format,
                 const Monitor& monitor) {
    struct Piece {
        Count begin = 0;
        Count end = 0;
        Buffer<char> text;
    };
    const Count items_per_piece = std::max<Count>(1, 32768 / std::max<Count>(numbers_per_item, 1));
    Count next = 0;
    run_pipeline<Piece>(
        [&](Piece& piece) {
            piece.begin = next;
            piece.end = next = std::min(count, next + items_per_piece);
            return piece.begin < piece.end;
        },
        [&](Piece& piece) {
            piece.text.resize((piece.end - piece.begin) * numbers_per_item * TextCursor::widest_number);
            TextCursor cursor(piece.text.data());
            format(piece.begin, piece.end, cursor);
            piece.text.resize(cursor.position() - piece.text.data());
        },
        [&](const Piece& piece) {
            monitor.report("Writing", static_cast<double>(piece.end) / static_cast<double>(count));
            file.write({piece.text.data(), piece.text.size()});
        });
}

} // namespace sparsescope
