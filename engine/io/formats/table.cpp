#include "engine/io/formats/table.hpp"

#include "engine/core/text.hpp"
#include "engine/io/raw_arrays.hpp"
#include "engine/io/text/fields.hpp"
#include "engine/io/text/line_writer.hpp"
#include "engine/io/text/number_table.hpp"

namespace sparsescope {

namespace {

bool is_index(double number) {
    return number >= 0 && number <= 0x1p53 && number == std::floor(number);
}

bool starts_with_indices(std::span<const double> numbers, std::size_t width, std::size_t columns) {
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        if (k % width < columns && !is_index(numbers[k])) {
            return false;
        }
    }
    return columns <= width;
}

Buffer<Count> index_column(const NumberTable& table, std::size_t column) {
    Buffer<Count> indices(table.later_lines());
    for (std::size_t k = 0; k < indices.size(); ++k) {
        const double number = table.rest[k * table.width + column];
        if (!is_index(number)) {
            refuse("Entry {} has the index {}, which is not a whole number from 0 on.", k + 1, number);
        }
        indices[k] = static_cast<Count>(number);
    }
    return indices;
}

/// The imaginary parts of the cells of `rest`.
std::span<const double> imaginary_rest(const NumberTable& table) {
    return std::span(table.imaginary).last(std::min(table.imaginary.size(), table.rest.size()));
}

/// Whether only the last of each line's cells has an imaginary part, if any has.
bool only_values_are_complex(const NumberTable& table) {
    const std::span<const double> imaginary = imaginary_rest(table);
    for (std::size_t k = 0; k < imaginary.size(); ++k) {
        if (imaginary[k] != 0 && (table.width % 2 == 0 || (k + 1) % table.width != 0)) {
            return false;
        }
    }
    return true;
}

/// From column `first` on: none for a pattern, one for real values or complex cells, two for their parts.
Vector value_columns(const NumberTable& table, std::size_t first) {
    if (!only_values_are_complex(table)) {
        refuse("A complex number stands where an index or a real number belongs.");
    }
    const bool two_columns = table.width == first + 2;
    const auto gather = [&]<class T>(Buffer<T> values) {
        for (std::size_t k = 0; k < values.size() && first < table.width; ++k) {
            const std::size_t at = k * table.width + first;
            values[k] = make_scalar<T>(table.rest[at], 0);
            if constexpr (is_complex<T>) {
                values[k].imag(two_columns ? table.rest[at + 1] : imaginary_rest(table)[at]);
            }
        }
        return Vector(std::move(values));
    };
    
    return two_columns || (!table.imaginary.empty() && first < table.width) ? gather(Buffer<Complex>(table.later_lines()))
                                    : gather(Buffer<double>(table.later_lines(), 1.0));
}

/// Our own heading keeps the size: "row (of 5)". Its words are split at the blanks.
std::optional<std::pair<Count, Count>> size_in_heading(const std::vector<std::string>& words) {
    if (words.size() < 6 || words[0] != "row" || words[1] != "(of" || words[4] != "(of") {
        return std::nullopt;
    }
    const auto size = [&](std::size_t at) {
        return parse_whole_setting(words[at].substr(0, words[at].find(')')), "A size", 0, max_index);
    };
    return std::pair{size(2), size(5)};
}

/// "rows columns", "rows columns entries", or CHOLMOD's, which adds -1, 0 or 1 for the triangle that is
/// stored.
bool has_size_line(const NumberTable& table, const ReadOptions& options) {
    const std::vector<double>& first = table.first;
    if (options.layout == TableLayout::dense || first.size() < 2 || first.size() > 4 || table.width < 2 ||
        table.width > 4 || !starts_with_indices(first, 4, 3) ||
        !starts_with_indices(table.rest, table.width, 2)) {
        return false;
    }
    if (first.size() != table.width) {
        return true;
    }
    bool bounds_all = first.size() > 2 && options.layout != TableLayout::triplets;
    for (std::size_t k = 0; k < table.rest.size(); k += table.width) {
        bounds_all = bounds_all && table.rest[k] <= first[0] && table.rest[k + 1] <= first[1];
    }
    return bounds_all ||
           (first.size() == 3 && options.layout != TableLayout::triplets &&
            first[2] == static_cast<double>(table.later_lines()) && first[0] > 1 && first[1] > 1);
}

void apply_size_line(const NumberTable& table, const ReadOptions& options, RawArrays& raw, Warnings& warnings) {
    const std::vector<double>& first = table.first;
    if (first.size() > 2 && first[2] != static_cast<double>(table.later_lines())) {
        refuse("The first line looks like a size line that declares {} entries, but {} follow. The file may "
               "be truncated. If that "
               "line is an entry, set the layout to triplets (--layout triplets).",
               first[2], table.later_lines());
    }
    raw.rows = static_cast<Count>(first[0]);
    raw.cols = static_cast<Count>(first[1]);
    if (first.size() == 4 && first[3] != 0) {
        raw.symmetry = options.to_expand(raw.values.is_complex() ? Symmetry::hermitian : Symmetry::symmetric);
    }
    warnings.push_back(
        fmt::format("The file has no Matrix Market banner. It was read as a size line and triplets{}.",
                    raw.symmetry == Symmetry::general ? "" : " of one triangle"));
}

Contents read_triplets(const NumberTable& table, bool sized, const ReadOptions& options, Warnings warnings,
                       const Monitor& monitor) {
    if (table.later_lines() > 0 && (table.width < 2 || table.width > 4)) {
        refuse("Triplets have 2 to 4 numbers on a line, and this file has {}.", table.width);
    }
    if (table.width == 2) {
        warnings.emplace_back("The lines have no values, so every entry is 1.");
    }
    RawArrays raw{0, 0, index_column(table, 0), index_column(table, 1), value_columns(table, 2)};
    const auto stated = options.size ? options.size : size_in_heading(table.heading);
    raw.base = choose_base(std::ranges::count(raw.row, 0) + std::ranges::count(raw.column, 0) > 0, options,
                           warnings);
    if (sized) {
        apply_size_line(table, options, raw, warnings);
    } else if (stated) {
        std::tie(raw.rows, raw.cols) = *stated;
    } else if (!raw.row.empty()) {
        raw.rows = std::ranges::max(raw.row) + 1 - raw.base;
        raw.cols = std::ranges::max(raw.column) + 1 - raw.base;
        if (options.symmetry.value_or(Symmetry::general) != Symmetry::general) {
            raw.rows = raw.cols = std::max(raw.rows, raw.cols);
        }
        warnings.emplace_back(
            "The file was read as triplets. It states no size, so the largest indices give it.");
    }
    const Matrix matrix = from_coordinates(raw, warnings, monitor);
    return {matrix, "Triplets", std::move(warnings)};
}

/// Abaqus's lines are node, degree of freedom, node, degree of freedom, value.
Contents read_abaqus(const NumberTable& table, const ReadOptions& options, Warnings warnings, const Monitor& monitor) {
    using Unknown = std::pair<double, double>;
    std::vector<Unknown> unknowns;
    for (std::size_t k = 0; k < table.rest.size(); k += 5) {
        unknowns.insert(unknowns.end(),
                        {{table.rest[k], table.rest[k + 1]}, {table.rest[k + 2], table.rest[k + 3]}});
    }
    std::vector<Unknown> sorted = unknowns;
    std::ranges::sort(sorted);
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
    RawArrays raw{std::ssize(sorted), std::ssize(sorted), {}, {}, value_columns(table, 4)};
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
        (k % 2 == 0 ? raw.row : raw.column)
            .push_back(std::ranges::lower_bound(sorted, unknowns[k]) - sorted.begin());
    }
    const bool one_triangle = std::ranges::equal(raw.row, raw.column, std::greater_equal{}) ||
                              std::ranges::equal(raw.row, raw.column, std::less_equal{});
    raw.symmetry = options.to_expand(one_triangle ? Symmetry::symmetric : Symmetry::general);
    warnings.push_back(fmt::format(
        "The file was read as Abaqus's nodes and degrees of freedom, numbered in ascending order{}.",
        raw.symmetry == Symmetry::symmetric ? ", and its one triangle was mirrored" : ""));
    const Matrix matrix = from_coordinates(raw, warnings, monitor);
    return {matrix, "Abaqus", std::move(warnings)};
}

std::size_t heading_among(const NumberTable& table, std::initializer_list<std::string_view> names) {
    return std::ranges::find_first_of(table.heading, names) - table.heading.begin();
}

std::size_t row_heading(const NumberTable& table) {
    return heading_among(table, {"row", "rows", "i", "r", "row_index", "rowidx"});
}

bool names_triplets(const NumberTable& table) {
    return !table.heading.empty() && row_heading(table) == 0;
}

/// Moves the columns that the heading calls the row and the column to the front, in that order.
void follow_heading(NumberTable& table) {
    const std::size_t row = row_heading(table);
    const std::size_t column =
        heading_among(table, {"col", "cols", "column", "columns", "j", "c", "col_index", "colidx"});
    if (table.heading.size() != table.width || table.first.size() != table.width ||
        std::max(row, column) >= table.width) {
        return;
    }
    const auto rearrange = [&](auto* line) {
        std::rotate(line, line + row, line + row + 1);
        const std::size_t moved = column < row ? column + 1 : column;
        std::rotate(line + 1, line + moved, line + moved + 1);
    };
    rearrange(table.heading.data());
    rearrange(table.first.data());
    for (std::size_t k = 0; k < table.rest.size(); k += table.width) {
        rearrange(&table.rest[k]);
    }
    for (std::size_t k = 0; k < table.imaginary.size(); k += table.width) {
        rearrange(&table.imaginary[k]);
    }
}

bool names_dense(const NumberTable& table) {
    return !table.heading.empty() && table.heading[0] == "column_1";
}

TableLayout infer_layout(const NumberTable& table) {
    const bool indexed = table.width >= 2 && table.width <= 5 && only_values_are_complex(table) &&
                         starts_with_indices(table.rest, table.width, table.width == 5 ? 4 : 2);
    if (size_in_heading(table.heading) || (indexed && table.width < 5 && names_triplets(table))) {
        return TableLayout::triplets;
    }
    if (!indexed || names_dense(table)) {
        return TableLayout::dense;
    }
    if (table.later_lines() == static_cast<Count>(table.width)) {
        throw AmbiguousInput(fmt::format("The file is ambiguous: it could be a dense {0} x {0} matrix, or {0} entries with their indices. Set the layout (--layout dense, or triplets).", table.width));
    }
    return TableLayout::triplets;
}

} // namespace

bool is_table(const Input& input) {
    const std::string head = TextReader::decoded_head(input);
    const std::string_view text = std::string_view(head).substr(
        0, input.head().size() < 65536 ? head.size() : head.find_last_of("\n ,;\t"));
    const auto has_numbers = [](std::string_view line) { return numbers_in(data_of(line)).has_value(); };
    return head.find('\0') == std::string::npos && !trim(head).starts_with('<') &&
           (head.starts_with("row (of ") || std::ranges::any_of(split(text, '\n'), has_numbers));
}

Contents read_table(Input& input, const ReadOptions& options, const Monitor& monitor) {
    TextReader text(input);
    Warnings warnings;
    NumberTable table = read_number_table(text, options, warnings, monitor);
    if (options.layout != TableLayout::dense) {
        follow_heading(table);
    }
    if (!names_triplets(table) && !names_dense(table) && has_size_line(table, options)) {
        return read_triplets(table, true, options, std::move(warnings), monitor);
    }
    if (table.first.size() != table.width) {
        refuse("The first line of numbers has {}, and the others have {}.", table.first.size(), table.width);
    }
    table.rest.insert(table.rest.begin(), table.first.begin(), table.first.end());
    if ((options.layout == TableLayout::automatic ? infer_layout(table) : options.layout) ==
        TableLayout::dense) {
        const Count rows = table.later_lines();
        Vector values(std::move(table.rest));
        if (!table.imaginary.empty()) {
            values = join_parts(values, Vector(Buffer<double>(table.imaginary.begin(), table.imaginary.end())));
        }
        return {from_dense(rows, static_cast<Count>(table.width), values,
                           Order::by_rows, monitor),
                "Dense table", warnings};
    }
    return table.width == 5 ? read_abaqus(table, options, std::move(warnings), monitor)
                            : read_triplets(table, false, options, std::move(warnings), monitor);
}

void write_csv(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor) {
    const Pattern& pattern = matrix.pattern();
    if (options.dense && !matrix.is_complex() && pattern.rows > 0 && pattern.cols > 0) {
        const SharedBuffer<double> all = to_dense(matrix, Order::by_rows).as<double>();
        for (Index j = 1; j <= pattern.cols; ++j) {
            file.write(fmt::format("column_{}{}", j, j == pattern.cols ? '\n' : ','));
        }
        const auto cells = [&](Count begin, Count end, TextCursor& cursor) {
            for (Count k = begin; k < end; ++k) {
                cursor.put((*all)[k], (k + 1) % pattern.cols == 0 ? '\n' : ',');
            }
        };
        write_lines(file, std::ssize(*all), 1, cells, monitor);
        return;
    }
    file.write(fmt::format("row (of {}),column (of {}),{}\n", pattern.rows, pattern.cols,
                           matrix.is_complex() ? "real,imaginary" : "value"));
    const auto entries = [&](Count begin, Count end, TextCursor& cursor) {
        for (auto k = static_cast<Index>(begin); k < end; ++k) {
            cursor.put(pattern.row_of(k) + 1, ',');
            cursor.put(pattern.columns[k] + 1, ',');
            cursor.put(matrix.values()[k].real(), matrix.is_complex() ? ',' : '\n');
            if (matrix.is_complex()) {
                cursor.put(matrix.values()[k].imag(), '\n');
            }
        }
    };
    write_lines(file, pattern.nnz(), 4, entries, monitor);
}

} // namespace sparsescope
