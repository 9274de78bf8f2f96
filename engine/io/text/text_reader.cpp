#include "engine/io/text/text_reader.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"

#include <algorithm>
#include <array>
#include <iconv.h>

namespace sparsescope {
namespace {

constexpr std::size_t longest_line = std::size_t{256} << 20;

struct Opening {
    Encoding encoding;
    std::size_t mark_length;
};

Opening examine_opening(std::string_view head) {
    if (head.starts_with("\xEF\xBB\xBF")) {
        return {Encoding::utf8, 3};
    }
    if (head.starts_with("\xFF\xFE")) {
        return {Encoding::utf16_little, 2};
    }
    if (head.starts_with("\xFE\xFF")) {
        return {Encoding::utf16_big, 2};
    }
    // Without a mark, UTF-16 shows as ASCII with a zero in every other byte.
    const auto ascii_at = [&](std::size_t offset) {
        constexpr std::size_t sample = 16;
        bool ascii = head.size() >= sample;
        for (std::size_t at = 0; ascii && at < sample; at += 2) {
            ascii = head[at + offset] >= '\t' && head[at + 1 - offset] == 0;
        }
        return ascii;
    };
    if (ascii_at(0)) {
        return {Encoding::utf16_little, 0};
    }
    return {ascii_at(1) ? Encoding::utf16_big : Encoding::utf8, 0};
}

/// What is not UTF-16, such as half of a pair at the end, becomes U+FFFD.
std::string utf16_to_utf8(std::string_view bytes, Encoding encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding == Encoding::utf16_little ? "UTF-16LE" : "UTF-16BE");
    if (std::bit_cast<std::intptr_t>(opened) == -1) {
        throw Error("This system cannot convert UTF-16. Save the file as UTF-8.");
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    std::string text(2 * bytes.size() + 3, ' ');
    char* in = const_cast<char*>(bytes.data());
    char* out = text.data();
    for (std::size_t left = bytes.size(), room = text.size(); iconv(opened, &in, &left, &out, &room) != 0;) {
        out = std::copy_n("\xEF\xBF\xBD", 3, out);
        room -= 3;
        in += std::min<std::size_t>(2, left);
        left -= std::min<std::size_t>(2, left);
    }
    return {text.data(), out};
}

std::string head_as_utf8(const Input& input) {
    const Opening opening = examine_opening(input.head());
    const std::string_view bytes = input.head().substr(opening.mark_length);
    return opening.encoding == Encoding::utf8 ? std::string(bytes) : utf16_to_utf8(bytes, opening.encoding);
}

bool has_lone_returns(std::string_view text) {
    return text.find('\r') < text.size() - 1 && text.find('\n') >= text.size() - 1;
}

} // namespace

TextReader::TextReader(Input& input)
    : input_(input),
      encoding_(examine_opening(input.head()).encoding),
      lone_returns_(has_lone_returns(head_as_utf8(input))) {
    std::array<char, 3> mark{};
    input_.read(std::span(mark).first(examine_opening(input.head()).mark_length));
}

std::string TextReader::decoded_head(const Input& input) {
    std::string text = head_as_utf8(input);
    if (has_lone_returns(text)) {
        std::ranges::replace(text, '\r', '\n');
    }
    return text;
}

bool TextReader::append(Buffer<char>& text, std::size_t bytes) {
    const std::size_t start = text.size();
    if (start > longest_line) {
        refuse("A line is longer than {}, so this is not a text file of a matrix.",
               format_bytes(longest_line));
    }
    text.resize(start + bytes + bytes % 2);
    text.resize(start + input_.read(std::span(text).subspan(start)));
    if (encoding_ != Encoding::utf8) {
        const std::string decoded = utf16_to_utf8({text.data() + start, text.size() - start}, encoding_);
        text.resize(start);
        text.insert(text.end(), decoded.begin(), decoded.end());
    }
    if (lone_returns_) {
        std::ranges::replace(std::span(text).subspan(start), '\r', '\n');
    }
    if (text.size() == start) {
        if (last_byte_ == '\n') {
            return false;
        }
        last_line_open_ = last_byte_ > ' ';
        text.push_back('\n');
    }
    last_byte_ = text.back();
    return true;
}

std::optional<std::string_view> TextReader::peek_line() {
    for (std::size_t searched = 0;;) {
        const std::string_view rest(pending_.data() + consumed_, pending_.size() - consumed_);
        if (const std::size_t end = rest.find('\n', searched); end != std::string_view::npos) {
            return rest.substr(0, end);
        }
        searched = rest.size();
        pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(consumed_));
        consumed_ = 0;
        if (!append(pending_, 4096)) {
            return std::nullopt;
        }
    }
}

void TextReader::skip_line() {
    if (const std::optional<std::string_view> line = peek_line()) {
        consumed_ += line->size() + 1;
        ++line_number_;
    }
}

void TextReader::for_each_line(const Monitor& monitor, const std::function<void(std::string_view)>& take) {
    for (; const std::optional<std::string_view> line = peek_line(); skip_line()) {
        if (line_number_ % 65536 == 0) {
            monitor.report("Reading", input_.fraction());
            require_memory(line_number_ * 32,
                           "More of the file"); // The buffers that gather the lines may have to double.
        }
        try {
            take(*line);
        } catch (const InputError& error) {
            refuse("Line {}: {}", line_number_, error.what());
        }
    }
}

bool TextReader::next_lines(Buffer<char>& lines, std::size_t bytes) {
    lines.assign(pending_.begin() + static_cast<std::ptrdiff_t>(consumed_), pending_.end());
    pending_.clear();
    consumed_ = 0;
    for (std::size_t searched = lines.size(); append(lines, bytes); searched = lines.size()) {
        const std::size_t last_end =
            std::string_view(lines.data() + searched, lines.size() - searched).rfind('\n');
        if (last_end != std::string_view::npos) {
            const std::size_t length = searched + last_end + 1;
            pending_.assign(lines.begin() + static_cast<std::ptrdiff_t>(length), lines.end());
            lines.resize(length);
            break;
        }
    }
    return !lines.empty();
}

} // namespace sparsescope
