#include "engine/io/text/number.hpp"

#include "engine/core/text.hpp"

#include <fast_float/fast_float.h>

#include <cmath>

namespace sparsescope {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Removes a sign, which a word processor may have made a minus sign or a dash. True if it is negative.
bool take_sign(std::string_view& text) {
    for (const std::string_view sign : {"+", "-", "\xE2\x88\x92", "\xE2\x80\x93"}) {
        if (text.starts_with(sign)) {
            text.remove_prefix(sign.size());
            return sign != "+";
        }
    }
    return false;
}

std::optional<double> named_value(std::string_view text) {
    const std::string name = lower_case(text);
    if (name == "inf" || name == "infinity" || name.starts_with("1.#inf")) {
        return std::numeric_limits<double>::infinity();
    }
    if (name == "nan" || (name.starts_with("nan(") && name.ends_with(')')) || name.starts_with("1.#qnan") ||
        name.starts_with("1.#snan") || name.starts_with("1.#ind")) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return std::nullopt;
}

/// Whether `whole` is like "12,345,678", with `separator` between the thousands.
bool is_grouped(std::string_view whole, char separator) {
    const std::size_t lead = whole.find(separator);
    if (lead == 0 || lead > 3 || whole.front() == '0' || (whole.size() - lead) % 4 != 0) {
        return false;
    }
    for (std::size_t at = lead; at < whole.size(); ++at) {
        if ((at - lead) % 4 == 0 ? whole[at] != separator : !is_digit(whole[at])) {
            return false;
        }
    }
    return true;
}

/// If a number has two different marks, the later is the decimal mark. A mark that repeats is never one.
char decimal_mark_of(std::string_view mantissa, DecimalMark mark) {
    if (mark != DecimalMark::automatic) {
        return mark == DecimalMark::comma ? ',' : '.';
    }
    const std::size_t last = mantissa.find_last_of(".,");
    return last != std::string_view::npos && last == mantissa.find(',') ? ',' : '.';
}

/// Appends the mantissa with a decimal point and no thousands separators.
bool append_mantissa(std::string& plain, std::string_view mantissa, char decimal) {
    const char thousands = decimal == '.' ? ',' : '.';
    const std::string_view whole = mantissa.substr(0, mantissa.find(decimal));
    if (whole.find(thousands) != std::string_view::npos && !is_grouped(whole, thousands)) {
        return false;
    }
    std::ranges::copy_if(whole, std::back_inserter(plain), is_digit);
    if (whole.size() < mantissa.size()) {
        const std::string_view fraction = mantissa.substr(whole.size() + 1);
        plain.append(".").append(fraction);
        return std::ranges::all_of(fraction, is_digit);
    }
    return true;
}

bool append_exponent(std::string& plain, std::string_view exponent) {
    if (exponent.empty()) {
        return true;
    }
    const bool lettered = std::string_view("eEdDqQ").find(exponent.front()) != std::string_view::npos;
    exponent.remove_prefix(lettered ? 1 : 0);
    const std::size_t signed_length = exponent.size();
    const bool negative = take_sign(exponent);
    // Fortran drops the letter only to make room for a third digit: 0.425+102.
    if (!lettered && (exponent.size() != 3 || signed_length == 3 || plain.find('.') == std::string::npos)) {
        return false;
    }
    plain.append(negative ? "e-" : "e").append(exponent);
    return !exponent.empty() && std::ranges::all_of(exponent, is_digit);
}

} // namespace

std::optional<Number> parse_number(std::string_view field, DecimalMark mark) {
    std::string_view text = field;
    const double sign = take_sign(text) ? -1 : 1;
    const std::string_view mantissa = text.substr(0, text.find_first_not_of("0123456789.,"));
    const std::string_view exponent = text.substr(mantissa.size());
    const char decimal = decimal_mark_of(mantissa, mark);

    thread_local std::string plain;
    plain.clear();
    if (std::ranges::none_of(mantissa, is_digit) || !append_mantissa(plain, mantissa, decimal) ||
        !append_exponent(plain, exponent)) {
        const std::optional<double> named = named_value(text);
        return named ? std::optional(Number{std::copysign(*named, sign)}) : std::nullopt;
    }
    Number number;
    if (fast_float::from_chars(plain.data(), plain.data() + plain.size(), number.value).ptr !=
        plain.data() + plain.size()) {
        return std::nullopt;
    }
    if (std::isinf(number.value)) {
        refuse("{} is too large for double precision.", quote(field));
    }
    number.value *= sign;
    number.underflowed = number.value == 0 && is_nonzero_as_written(plain);
    if (mark == DecimalMark::automatic && decimal == ',') {
        number.evidence =
            exponent.empty() && is_grouped(mantissa, ',') ? MarkEvidence::ambiguous : MarkEvidence::comma;
    }
    return number;
}

std::optional<std::pair<std::string_view, std::string_view>> split_complex(std::string_view field) {
    if (field.starts_with('(') && field.ends_with(')')) {
        field = field.substr(1, field.size() - 2);
    }
    if (!field.ends_with('i') && !field.ends_with('j') && !field.ends_with("im")) {
        return std::nullopt;
    }
    field.remove_suffix(field.ends_with('m') ? 2 : 1);
    for (std::size_t at = 1; at < field.size(); ++at) {
        if ((field[at] == '+' || field[at] == '-') &&
            std::string_view("eEdD").find(field[at - 1]) == std::string_view::npos) {
            // Older NumPy writes "1+-2j".
            return std::pair{field.substr(0, at),
                             field.substr(field.substr(at).starts_with("+-") ? at + 1 : at)};
        }
    }
    return std::pair{std::string_view("0"), field};
}

bool is_nonzero_as_written(std::string_view number) {
    const std::size_t first = number.find_first_not_of("-0.");
    return first != std::string_view::npos && is_digit(number[first]);
}

std::optional<Count> parse_whole_number(std::string_view field) {
    std::optional<Number> number = parse_number(field);
    if (number && number->evidence == MarkEvidence::ambiguous && field.ends_with(",000")) {
        return std::nullopt; // "2,000" is whole either way.
    }
    if (number && number->evidence == MarkEvidence::ambiguous) {
        number = parse_number(field, DecimalMark::point);
    }
    if (!number || number->value != std::floor(number->value) || std::abs(number->value) > 0x1p62) {
        return std::nullopt;
    }
    return static_cast<Count>(number->value);
}

} // namespace sparsescope
