#include "engine/core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace sparsescope {
namespace {

std::string three_digits(double value, std::string_view unit) {
    int decimals = 0;
    if (value < 99.95) {
        decimals = value < 9.995 ? 2 : 1;
    }
    return fmt::format("{:.{}f} {}", value, decimals, unit);
}

std::optional<double> whole_text_as_number(std::string_view text) {
    text = trim(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

} // namespace

std::string format_count(Count count) {
    return fmt::format("{}{}", count < 0 ? "-" : "", fmt::group_digits(std::abs(count)));
}

std::string format_count(Count count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", format_count(count), count == 1 ? one : many);
}

std::string format_bytes(Count bytes) {
    if (bytes < 1024) {
        return fmt::format("{} B", bytes);
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024; ++unit) {
        value /= 1024;
    }
    return three_digits(value, units[unit]);
}

std::string format_flops(double flops) {
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t prefix = 0;
    for (; flops >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) {
        flops /= 1000;
    }
    return fmt::format("{:.3g} {}flop", flops, prefixes[prefix]);
}

std::string format_seconds(double seconds) {
    if (seconds < 0.9995e-3) {
        return three_digits(seconds * 1e6, "µs");
    }
    return seconds < 0.9995 ? three_digits(seconds * 1e3, "ms") : three_digits(seconds, "s");
}

std::string format_value(Complex value) {
    if (value.imag() == 0) {
        return fmt::format("{}", value.real());
    }
    return fmt::format("{} {} {}i", value.real(), value.imag() < 0 ? '-' : '+', std::abs(value.imag()));
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::size_t length = std::min(text.size(), longest);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length; // A cut must not fall inside a UTF-8 sequence.
    }
    std::string shown(text.substr(0, length));
    std::ranges::replace(shown, '\t', ' ');
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return lower;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

double parse_setting(std::string_view text, std::string_view what, double low, double high) {
    const std::optional<double> value = whole_text_as_number(text);
    if (!value || std::isnan(*value) || *value < low || *value > high) {
        refuse("{} must be a number from {} to {}, not {}.", what, low, high, quote(text));
    }
    return *value;
}

Index parse_whole_setting(std::string_view text, std::string_view what, Index low, Index high) {
    const std::optional<double> value = whole_text_as_number(text);
    if (!value || *value != std::floor(*value) || *value < low || *value > high) {
        refuse("{} must be a whole number from {} to {}, not {}.", what, low, high, quote(text));
    }
    return static_cast<Index>(*value);
}

} // namespace sparsescope
