#include "engine/io/formats/tables.hpp"

#include "engine/core/text.hpp"
#include "engine/io/text/fields.hpp"

#include <array>
#include <set>

namespace sparsescope {
namespace {

bool is_integer(std::string_view text) {
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool names_an_index(std::string_view heading) {
    constexpr std::array names{"node", "nodes", "node id", "node_id", "dof", "row",      "index",  "idx",
                               "id",   "i",     "n",       "no",      "eq",  "equation", "unknown"};
    return std::ranges::count(names, heading) > 0;
}

/// Each line's row, if the column holds every index once, from 0 or from 1.
std::optional<Buffer<Count>> rows_in(const TableColumn& column) {
    if (!column.is_whole()) {
        return std::nullopt;
    }
    Buffer<Count> rows = column.indices();
    const Count base = std::min<Count>(std::ranges::min(rows), 1);
    std::vector<bool> taken(rows.size());
    for (Count& row : rows) {
        row -= base;
        if (row >= std::ssize(rows) || taken[row]) {
            return std::nullopt;
        }
        taken[row] = true;
    }
    return rows;
}

void take_out_indices(NumberTable& table, Count at, Warnings& warnings) {
    const std::optional<Buffer<Count>> rows = rows_in(table.columns[at]);
    table.columns.erase(table.columns.begin() + at);
    for (TableColumn& column : table.columns) {
        for (Buffer<double>* part : {&column.real, &column.imaginary}) {
            const Buffer<double> listed = *part;
            for (std::size_t k = 0; rows && k < listed.size(); ++k) {
                (*part)[(*rows)[k]] = listed[k];
            }
        }
    }
    warnings.emplace_back(
        rows ? fmt::format("Column {} was taken as the rows' numbers (`labels none` keeps it as values).",
                           at + 1)
             : std::string(row_labels_warning));
}

} // namespace

DecimalMark read_commas_in(std::string_view head, Index length, Warnings& warnings) {
    std::vector<std::string_view> lines = split(head, '\n');
    lines.resize(lines.size() - (head.size() > 30000 ? 1 : 0)); // A long file's head may end within a line.
    std::set<std::size_t> fraction_lengths;
    std::string_view example;
    Index count = 0;
    bool has_signed_second = false;
    bool has_trailing_zero = false;
    bool only_bits = true;
    bool counts_up = true;
    for (const std::string_view line : lines) {
        const std::string_view data = trim(data_of(line));
        if (data.empty()) {
            continue;
        }
        const std::vector<std::string_view> parts = split(data, ',');
        // A heading settles it, as does a number that only a decimal comma can spell.
        if (parts.size() != 2 || !is_integer(parts[0]) || !is_integer(parts[1]) || parts[0] == "-0" ||
            (parts[1].size() > 1 && parts[1].front() == '0')) {
            return DecimalMark::automatic;
        }
        example = example.empty() ? data : example;
        ++count;
        counts_up &= parts[0] == std::to_string(count) || parts[0] == std::to_string(count - 1);
        fraction_lengths.insert(parts[1].size());
        has_signed_second |= parts[1].front() == '-' || parts[1].front() == '+';
        has_trailing_zero |= parts[1].back() == '0';
        only_bits &= data.size() == 3 && data.find_first_not_of("01,") == std::string_view::npos;
    }
    // Decimals are written all of one length, or each without zeros at its end.
    const bool uneven = fraction_lengths.size() > 1;
    if (count == 0 || (!has_signed_second && !counts_up &&
                       (*fraction_lengths.begin() > 5 || (uneven && !has_trailing_zero)))) {
        return DecimalMark::automatic;
    }
    const bool has_two_columns = has_signed_second || (uneven && has_trailing_zero) ||
                                 (only_bits && count > 3) || (count == 1 && length == 2);
    if (!has_two_columns) {
        throw AmbiguousInput(fmt::format("The file is ambiguous: {} could be one number with a decimal "
                                         "comma, or two columns. Give each column a "
                                         "heading, or set the decimal mark (`decimal-mark comma`, or point).",
                                         quote(example)));
    }
    if (!has_signed_second && count > 1) {
        warnings.emplace_back("Each line was read as two numbers. If it is one with a decimal comma, set the "
                              "decimal mark (`decimal-mark comma`).");
    }
    return DecimalMark::point;
}

bool settle_as_vectors(NumberTable& table, const ReadOptions& options, Warnings& warnings) {
    const std::vector<TableColumn>& columns = table.columns;
    const bool may_have_labels = options.labels == Labels::automatic;
    const bool has_heading = std::ssize(table.heading) == table.width();
    for (Count j = 0; may_have_labels && has_heading && table.width() > 1 && j < table.width(); ++j) {
        // Further right, a heading such as "n" may stand for a force, so the numbers must fit too.
        if (names_an_index(table.heading[j]) &&
            (j == 0 ? columns[0].is_whole() : rows_in(columns[j]).has_value())) {
            take_out_indices(table, j, warnings);
            return true;
        }
    }
    if (may_have_labels && table.width() == 1 && table.lines() == Count{options.length} + 1 &&
        table.first_line()[0] == options.length) {
        table.drop_first_line();
        warnings.emplace_back("The first line was taken as the length.");
    }
    if (table.lines() != options.length) {
        return table.lines() == 1 && table.width() == options.length;
    }
    if (has_heading && table.width() == 2 && table.heading[0].starts_with("re") &&
        table.heading[1].starts_with("im")) {
        table.columns = {{columns[0].real, columns[1].real}};
        return true;
    }
    if (has_heading || table.width() == 1 || table.lines() < 3 || columns[0].with_decimals > 0 ||
        !rows_in(columns[0])) {
        return true;
    }
    // Without a heading, a first column that holds each row's number once may be indices or a load.
    const auto second_is_all = [&](double value) {
        return std::ranges::count(columns[1].real, value) == table.lines();
    };
    if (table.width() == 3 && columns[1].with_decimals == 0 &&
        second_is_all(std::ranges::min(columns[0].real))) {
        return false; // Triplets of one column.
    }
    if (may_have_labels && std::all_of(columns.begin() + 1, columns.end(),
                                       [](const TableColumn& column) { return column.with_decimals > 0; })) {
        take_out_indices(table, 0, warnings);
    } else if (may_have_labels && table.width() == 2) {
        throw AmbiguousInput(
            "The file is ambiguous: its first column could number the rows, or be a right-hand side. Give "
            "each column a heading, such as node,load, or say which (`labels rows`, or none).");
    } else if (may_have_labels) {
        warnings.emplace_back(
            "The first column could be row labels. It was kept (`labels rows` leaves it out).");
    }
    return true;
}

} // namespace sparsescope
