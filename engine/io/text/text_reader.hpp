#pragma once

#include "engine/core/buffer.hpp"
#include "engine/core/monitor.hpp"
#include "engine/io/input.hpp"

#include <atomic>

namespace sparsescope {

inline constexpr std::string_view open_last_line_warning =
    "The last line has no line end. If the file was cut short, its last entry may be wrong.";

enum class Encoding { utf8, utf16_little, utf16_big };

/// Reads text by lines or by runs of lines, whatever its encoding, byte order mark and line ends.
class TextReader {
public:
    explicit TextReader(Input& input);

    /// The start of an input as UTF-8 with line feeds, for recognising its format.
    static std::string decoded_head(const Input& input);

    /// The next line without its end, valid until the next call; nothing at the end of the text.
    std::optional<std::string_view> peek_line();
    void skip_line();
    /// The number of the line that `peek_line` shows, from 1.
    [[nodiscard]] Count line_number() const { return line_number_; }

    /// Calls `take` with each remaining line, and puts the line's number before whatever it refuses.
    void for_each_line(const Monitor& monitor, const std::function<void(std::string_view)>& take);

    /// Replaces `lines` with about `bytes` of whole lines, each ending in a line feed. False at the end.
    /// It does not advance `line_number`.
    bool next_lines(Buffer<char>& lines, std::size_t bytes);

    /// Known once the end has been reached. Any thread may ask.
    [[nodiscard]] bool last_line_was_open() const { return last_line_open_; }
    [[nodiscard]] const Input& input() const { return input_; }

private:
    /// Adds at least one byte to `text`, or returns false. The whole text ends in a line feed.
    bool append(Buffer<char>& text, std::size_t bytes);

    Input& input_;
    Encoding encoding_;
    bool lone_returns_; ///< Lines end in a carriage return alone.
    Buffer<char> pending_;
    std::size_t consumed_ = 0;
    Count line_number_ = 1;
    char last_byte_ = '\n';
    std::atomic<bool> last_line_open_ = false;
};

} // namespace sparsescope
