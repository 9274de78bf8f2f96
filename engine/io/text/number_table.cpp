#include "engine/io/text/number_table.hpp"

#include "engine/core/text.hpp"
#include "engine/io/text/entry_reader.hpp"
#include "engine/io/text/number.hpp"

namespace sparsescope {

namespace {

struct Cell {
    Number real;
    std::optional<Number> imaginary{};
};

std::optional<Cell> parse_cell(std::string_view field, DecimalMark mark = DecimalMark::automatic) {
    if (const std::optional<Number> number = parse_number(field, mark)) {
        return Cell{*number};
    }
    const auto parts = split_complex(field);
    const std::optional<Number> real = parts ? parse_number(parts->first, mark) : std::nullopt;
    const std::optional<Number> imaginary = parts ? parse_number(parts->second, mark) : std::nullopt;
    return real && imaginary ? std::optional(Cell{*real, imaginary}) : std::nullopt;
}

class TableParser {
public:
    TableParser(const ReadOptions& options, const TextReader& text)
        : mark_(options.decimal_mark), text_(text) {}

    void add(std::string_view line) {
        const std::string_view data = data_of(line);
        if (data.find_first_not_of(",;\" ") == std::string_view::npos) {
            return;
        }
        if (table_.rest.empty()) { // A size line need not have the separator of what follows.
            separator_ = guess_separator(data, mark_ == DecimalMark::comma ? 1 : 0);
            // In a heading, blanks lie within the cells.
            if (separator_ == blank_separator && std::ranges::count(data, ',') > 1 && !numbers_in(data)) {
                separator_ = ',';
            }
        }
        split_fields(data, separator_, fields_);
        if (table_.first.empty() && !numbers_in(data)) {
            take_heading();
        } else if (table_.first.empty()) {
            append(table_.first);
            table_.width = table_.first.size();
        } else {
            const std::size_t before = table_.rest.size();
            append(table_.rest);
            table_.width = before == 0 ? table_.rest.size() : table_.width;
            if (table_.rest.size() - before != table_.width) {
                refuse("This line has {}, and those before it have {}.",
                       format_count(static_cast<Count>(table_.rest.size() - before), "number", "numbers"),
                       table_.width);
            }
        }
    }

    NumberTable finish(Warnings& warnings) && {
        judge_spelling(evidence_, warnings);
        if (!table_.imaginary.empty()) {
            table_.imaginary.resize(table_.first.size() + table_.rest.size());
        }
        if (labelled_rows_) {
            warnings.emplace_back(
                "The first column has no heading. It was taken as row labels, and left out.");
        }
        if (suspect_fields_ >= std::max<std::size_t>(table_.width, 1) &&
            suspect_numbers_ + 1 >= table_.width) {
            refuse("{} The line looks like data. If it is a title, start it with #.", suspect_);
        }
        return std::move(table_);
    }

private:
    void take_heading() {
        table_.heading.clear();
        std::ranges::transform(fields_, std::back_inserter(table_.heading), lower_case);
        labelled_rows_ = fields_.size() > 1 && fields_.front().empty();
        table_.heading.erase(table_.heading.begin(), table_.heading.begin() + (labelled_rows_ ? 1 : 0));
        // A line with numbers among its words may be damaged data. pandas numbers its headings from 0.
        const auto is_number = [](std::string_view field) { return parse_cell(field).has_value(); };
        bool counts_up = labelled_rows_;
        for (std::size_t k = 0; k < table_.heading.size(); ++k) {
            counts_up = counts_up && table_.heading[k] == std::to_string(k);
        }
        if (!counts_up && std::ranges::any_of(fields_, is_number)) {
            const auto word = std::ranges::find_if_not(fields_, is_number);
            suspect_ = fmt::format("Line {}: {} is not a number.", text_.line_number(),
                                   word != fields_.end() ? quote(*word) : "A field");
            suspect_fields_ = fields_.size();
            suspect_numbers_ = std::ranges::count_if(fields_, is_number);
        }
    }

    template <class Numbers>
    void append(Numbers& numbers) {
        for (const std::string_view field :
             std::span(fields_).subspan(labelled_rows_ && !fields_.empty() ? 1 : 0)) {
            const std::optional<Cell> cell = parse_cell(field, mark_);
 if (!cell) {
                refuse("{} is not a number.", field.empty() ? "An empty cell" : quote(field));
            }
            evidence_.note(cell->real, field, text_.line_number());
            if (cell->imaginary) {
                evidence_.note(*cell->imaginary, field, text_.line_number());
                table_.imaginary.resize(table_.first.size() + table_.rest.size());
                table_.imaginary.push_back(cell->imaginary->value);
            }
            numbers.push_back(cell->real.value);
        }
    }

    DecimalMark mark_;
    const TextReader& text_;
    char separator_ = blank_separator;
    std::vector<std::string_view> fields_;
    bool labelled_rows_ = false;
    std::string suspect_;
    std::size_t suspect_fields_ = 0;
    std::size_t suspect_numbers_ = 0;
    Evidence evidence_;
    NumberTable table_;
};

} // namespace

std::optional<std::vector<double>> numbers_in(std::string_view data) {
    std::vector<std::string_view> fields;
    split_fields(data, guess_separator(data, 0), fields);
    std::vector<double> numbers;
    for (const std::string_view field : fields) {
        const std::optional<Cell> cell = parse_cell(field);
 if (!cell) {
            return std::nullopt;
        }
        numbers.push_back(cell->real.value);
    }
    return numbers.empty() ? std::nullopt : std::optional(numbers);
}

NumberTable read_number_table(TextReader& text, const ReadOptions& options, Warnings& warnings,
                              const Monitor& monitor) {
    TableParser parser(options, text);
    text.for_each_line(monitor, [&](std::string_view line) { parser.add(line); });
    if (text.last_line_was_open()) {
        warnings.emplace_back(open_last_line_warning);
    }
    return std::move(parser).finish(warnings);
}

} // namespace sparsescope
