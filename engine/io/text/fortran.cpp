#include "engine/io/text/fortran.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"
#include "engine/io/text/fields.hpp"
#include "engine/io/text/number.hpp"

namespace sparsescope {

namespace {

constexpr std::size_t most_items = 100'000;

std::optional<int> take_number(std::string_view& text) {
    const std::size_t length =
        std::min(text.find_first_not_of("0123456789", text.starts_with('-') ? 1 : 0), text.size());
    if (length == 0) {
        return std::nullopt;
    }
    const int number =
        parse_whole_setting(text.substr(0, length), "A number in a Fortran format", -99, 10000);
    text.remove_prefix(length);
    return number;
}

bool take(std::string_view& text, char wanted) {
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

} // namespace

FortranFormat::FortranFormat(std::string_view text) {
    std::string plain = lower_case(text);
    std::erase(plain, ' ');
    std::string_view rest = plain;
    if (take(rest, '(')) {
        parse_group(rest, 0);
    }
    if (std::ranges::none_of(std::span(items_).subspan(reversion_),
                             [](const Item& item) { return item.kind != 'x'; })) {
        refuse("The Fortran format {} has no field for a number.", quote(text));
    }
}

void FortranFormat::parse_group(std::string_view& text, int depth) {
    while (!take(text, ')')) {
        if (text.empty() || depth > 8 || items_.size() > most_items) {
            refuse("A Fortran format is not closed, or is too long.");
        }
        const int repeat = take_number(text).value_or(1);
        if (take(text, '(')) {
            const std::size_t start = items_.size();
            parse_group(text, depth + 1);
            const std::vector<Item> group(items_.begin() + static_cast<std::ptrdiff_t>(start), items_.end());
            for (int again = 1; again < repeat && items_.size() <= most_items; ++again) {
                items_.insert(items_.end(), group.begin(), group.end());
            }
            reversion_ = depth == 0 ? start : reversion_;
        } else if (take(text, 'p')) {
            scale_ = repeat;
        } else if (text.starts_with("sp") || text.starts_with("ss")) { // Whether a plus sign is written.
            text.remove_prefix(2);
        } else if (!take(text, ',')) {
            parse_item(text, std::max(repeat, 0));
        }
    }
}

void FortranFormat::parse_item(std::string_view& text, int repeat) {
    if (take(text, 'x')) {
        items_.push_back({'x', repeat});
        return;
    }
    const std::string_view item = text;
    const char letter = text.empty() ? ' ' : text.front();
    text.remove_prefix(
        std::min<std::size_t>(text.size(), text.starts_with("es") || text.starts_with("en") ? 2 : 1));
    const int width = take_number(text).value_or(0);
    if (std::string_view("ifedg").find(letter) == std::string_view::npos || width <= 0) {
        refuse("A Fortran format cannot be followed from {} on.", quote(item));
    }
    const int decimals = take(text, '.') ? take_number(text).value_or(0) : 0;
    if (take(text, 'e')) {
        take_number(text); // The exponent's digits matter only for writing.
    }
    // G writes a number without an exponent unscaled.
    items_.insert(
        items_.end(), repeat,
        {letter == 'i' || letter == 'f' ? letter : 'e', width, decimals, letter == 'g' ? 0 : scale_});
}

std::optional<double> FortranFormat::convert(std::string_view field, const Item& item) {
    std::string text(trim(field));
    // An exponent may have a blank for its sign, or a sign and no letter.
    if (const std::size_t blank = text.find(' ');
        blank != std::string::npos &&
        std::string_view("eEdD").find(text[blank - 1]) != std::string_view::npos) {
        text[blank] = '+';
    }
    if (const std::size_t sign = text.find_first_of("+-", 1);
        sign != std::string::npos && text[sign - 1] <= '9') {
        text.insert(text.begin() + static_cast<std::ptrdiff_t>(sign), 'e');
    }
    // The scale factor and the implied point apply only to a number that does not spell its own size.
    if (item.kind != 'i' && !text.empty() && text.find_first_not_of("+-.0123456789") == std::string::npos) {
        const bool implied_point = item.kind == 'f' && text.find('.') == std::string::npos;
        text += fmt::format("e{}", -item.scale - (implied_point ? item.decimals : 0));
    }
    const std::optional<Number> number =
        text.find(',') == std::string::npos ? parse_number(text, DecimalMark::point) : std::nullopt;
    return number && (item.kind != 'i' || number->value == std::floor(number->value))
               ? std::optional(number->value)
               : std::nullopt;
}

// Many writers, SciPy's among them, do not keep to the widths that they declare.
bool FortranFormat::read_by_blanks(std::string_view line, std::span<const Item> items, Count wanted,
                                   Buffer<double>& numbers) {
    thread_local std::vector<std::string_view> fields;
    split_fields(trim(line), blank_separator, fields);
    if (std::ssize(fields) != wanted) {
        return false;
    }
    const std::size_t before = numbers.size();
    for (auto item = items.begin(); numbers.size() - before < fields.size(); ++item) {
        if (item->kind == 'x') {
            continue;
        }
        const std::optional<double> number = convert(fields[numbers.size() - before], *item);
        if (!number) {
            numbers.resize(before);
            return false;
        }
        numbers.push_back(*number);
    }
    return true;
}

void FortranFormat::read_by_columns(std::string_view line, std::span<const Item> items, Count wanted,
                                    Buffer<double>& numbers) {
    for (auto item = items.begin(); wanted > 0; ++item) {
        const std::string_view field = line.substr(0, item->width);
        line.remove_prefix(field.size());
        if (item->kind == 'x') {
            continue;
        }
        if (trim(field).empty()) {
            refuse("The line has fewer numbers than its format. The file may be truncated.");
        }
        const std::optional<double> number = convert(field, *item);
        if (!number) {
            refuse("The field {} is not a number of the declared format.", quote(field));
        }
        numbers.push_back(*number);
        --wanted;
    }
}

Buffer<double> FortranFormat::read(TextReader& text, Count count, std::string_view what,
                                   const Monitor& monitor) const {
    if (const std::optional<Count> size = text.input().size(); count < 0 || (size && count > *size)) {
        refuse("The file is truncated: it cannot hold the {} {} that its header declares.",
               format_count(count), what);
    }
    require_memory(require_index(count, what) * Count{2 * sizeof(double)}, "The matrix");
    Buffer<double> numbers;
    numbers.reserve(count);
    for (std::span<const Item> items = items_; std::ssize(numbers) < count;
         items = std::span(items_).subspan(reversion_)) {
        const std::optional<std::string_view> line = text.peek_line();
        if (!line) {
            refuse("The file is truncated: it ends after {} of its {} {}.", format_count(std::ssize(numbers)),
                   format_count(count), what);
        }
        const Count wanted =
            std::min<Count>(count - std::ssize(numbers),
                            std::ranges::count_if(items, [](const Item& item) { return item.kind != 'x'; }));
        if (!read_by_blanks(*line, items, wanted, numbers)) {
            read_by_columns(*line, items, wanted, numbers);
        }
        text.skip_line();
        if (text.line_number() % 16384 == 0) {
            monitor.report("Reading", text.input().fraction());
        }
    }
    return numbers;
}

} // namespace sparsescope
