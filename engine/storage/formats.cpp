#include "engine/storage/formats.hpp"

#include "engine/core/table.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope {
namespace {

constexpr Index largest_block = 64;

struct BlockOrder {
    bool id;
    std::string_view name;
};

constexpr std::array block_orders{BlockOrder{false, "row"}, BlockOrder{true, "col"}};

Footprint forecast_coo(const Matrix& matrix, const Storage& /*storage*/) {
    return {matrix.nnz(), bytes_of_indices(Count{2} * matrix.nnz())};
}

Footprint forecast_compressed(const Matrix& matrix, const Storage& storage) {
    return {matrix.nnz(),
            bytes_of_indices(Count{matrix.nnz()} +
                             (storage.format == Format::csc ? matrix.cols() : matrix.rows()) + 1)};
}

Footprint forecast_ell(const Matrix& matrix, const Storage& storage) {
    const Count slots = Count{matrix.rows()} * matrix.pattern().longest_row(0, matrix.rows());
    return {slots, bytes_of_indices(slots + (storage.format == Format::ellr ? matrix.rows() : 0))};
}

Footprint forecast_dense(const Matrix& matrix, const Storage& /*storage*/) {
    return {Count{matrix.rows()} * matrix.cols()};
}

constexpr std::string_view ell_padding = "column -1 and value 0";

constexpr std::array formats{
    FormatRow{Format::coo, "coo", "COO", "A row, a column and a value for each entry.", forecast_coo,
              "a(row_indices[k], columns[k]) = values[k], sorted by row and then by column.", "none"},
    FormatRow{Format::csr, "csr", "CSR", "Entries row by row, with a pointer to the start of each row.",
              forecast_compressed, "a(i, columns[k]) = values[k], for row_start[i] <= k < row_start[i + 1].",
              "none"},
    FormatRow{Format::csc, "csc", "CSC",
              "Entries column by column, with a pointer to the start of each column.", forecast_compressed,
              "a(row_indices[k], j) = values[k], for column_start[j] <= k < column_start[j + 1].", "none"},
    FormatRow{Format::dia, "dia", "DIA", "Whole diagonals, with one offset for each.", forecast_dia,
              "a(i, i + offsets[d]) = values[d * rows + i].", "value 0"},
    FormatRow{Format::sdia, "sdia", "Symmetric DIA",
              "The upper diagonals of a symmetric matrix, each serving twice.", forecast_dia,
              "a(i, i + offsets[d]) = a(i + offsets[d], i) = values[d * rows + i].", "value 0"},
    FormatRow{Format::ell, "ell", "ELL", "Every row padded to the longest.", forecast_ell,
              "a(i, columns[s]) = values[s], where s = k * rows + i, for k < width.", ell_padding},
    FormatRow{Format::ellr, "ellr", "ELLPACK-R",
              "Every row padded to the longest, with each row's true length.", forecast_ell,
              "a(i, columns[s]) = values[s], where s = k * rows + i, for k < row_length[i].", ell_padding},
    FormatRow{Format::sell, "sell", "Sliced ELL", "Slices of rows, each padded only to its own longest row.",
              forecast_sell,
              "a(i, columns[s]) = values[s], where s = slice_start[i / slice_height] + k * slice_height + i "
              "% slice_height, up to the next slice's start.",
              ell_padding},
    FormatRow{Format::sellcs, "sellcs", "SELL-C-σ",
              "Sliced ELL, with the rows sorted by length within windows.", forecast_sell,
              "a(row_order[p], columns[s]) = values[s], where s = slice_start[p / slice_height] + k * "
              "slice_height + p % slice_height, up to the next slice's start.",
              ell_padding},
    FormatRow{Format::hyb, "hyb", "HYB", "Each row's first entries in ELL, and the rest in COO.",
              forecast_hyb,
              "a(i, columns[s]) = values[s], where s = k * rows + i, for k < width; and a(tail_rows[k], "
              "tail_columns[k]) = tail_values[k].",
              ell_padding},
    FormatRow{
        Format::bsr, "bsr", "BSR", "Dense blocks in compressed rows, with one index for each block.",
        forecast_bsr,
        "Block b, for block_start[I] <= b < block_start[I + 1], starts at a(I * block_rows, block_columns[b] "
        "* block_cols) and at values[b * block_rows * block_cols]. Blocks may overhang the matrix.",
        "value 0"},
    FormatRow{Format::packed, "packed", "Packed slices",
              "Slices without padding, whose columns take 0, 16 or 32 bits each. Long rows are shared out.",
              forecast_packed,
              "Each 32 rows have 8 fields in slices: first mask, first value, first near, first wide, "
              "strips, nears + 256 * fars, first long row, long lanes. "
              "The slice's steps are its strips, nears and fars, in that order. Each takes the next mask, "
              "and for each set bit, from the lowest, the next value for that row. "
              "The column is the row plus the step's one wide for a strip, the row plus the next near, or "
              "the next wide. "
              "Each set bit of long lanes takes the next pair of long_rows: first piece, pieces. A piece is "
              "3 fields: first value, first wide, length.",
              "none"},
    FormatRow{Format::dense, "dense", "Dense", "Every position, column by column, with no index.",
              forecast_dense, "a(i, j) = values[j * rows + i].", "value 0"},
};

void parse_settings(std::span<const std::string_view> settings, const FormatRow& row, Storage& storage) {
    const std::size_t most = row.id == Format::bsr || row.id == Format::sellcs ? 2 : 1;
    if (settings.size() > most) {
        refuse("{} takes at most {}.", row.title,
               format_count(static_cast<Count>(most), "setting", "settings"));
    }
    if (row.id == Format::bsr) {
        parse_block(settings[0], storage);
        storage.column_major = settings.size() > 1 && row_named(block_orders, settings[1], "block order").id;
    } else if (row.id == Format::sell || row.id == Format::sellcs) {
        storage.slice_height = parse_whole_setting(settings[0], "A slice's height", 1, tallest_slice);
        if (settings.size() > 1) {
            storage.sort_window = parse_whole_setting(settings[1], "A sorting window", 1, max_index);
        }
    } else if (row.id == Format::hyb) {
        storage.ell_width = parse_whole_setting(settings[0], "The width of HYB's ELL part", 0, max_index);
    } else {
        refuse("{} takes no size. Write {} alone.", row.title, row.name);
    }
}

} // namespace

std::span<const FormatRow> storage_formats() {
    return formats;
}

void parse_block(std::string_view text, Storage& storage) {
    if (lower_case(trim(text)) == "auto") {
        storage.block_rows = storage.block_cols = 0;
        return;
    }
    const std::size_t cross = text.find_first_of("xX");
    const Index rows = parse_whole_setting(text.substr(0, cross), "A block's height", 1, largest_block);
    storage.block_cols =
        cross == std::string_view::npos
            ? rows
            : parse_whole_setting(text.substr(cross + 1), "A block's width", 1, largest_block);
    storage.block_rows = rows;
}

std::string block_name(const Storage& storage) {
    if (storage.block_rows != storage.block_cols) {
        return fmt::format("{}x{}", storage.block_rows, storage.block_cols);
    }
    return storage.block_rows == 0 ? "auto" : std::to_string(storage.block_rows);
}

Storage parse_storage(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    const FormatRow& row = row_named(formats, text.substr(0, text.find(':')), "storage format");
    Storage storage{.format = row.id};
    if (parts.size() > 1) {
        parse_settings(std::span(parts).subspan(1), row, storage);
    }
    return storage;
}

std::string storage_name(const Storage& storage) {
    const std::string_view name = row_for(formats, storage.format).name;
    if (storage.format == Format::bsr && (storage.block_rows > 0 || storage.column_major)) {
        return fmt::format("{}:{}{}", name, block_name(storage), storage.column_major ? ":col" : "");
    }
    if (storage.format == Format::sell && storage.slice_height != Storage{}.slice_height) {
        return fmt::format("{}:{}", name, storage.slice_height);
    }
    if (storage.format == Format::sellcs) {
        return fmt::format("{}:{}:{}", name, storage.slice_height, storage.sort_window);
    }
    return storage.format == Format::hyb && storage.ell_width >= 0
               ? fmt::format("{}:{}", name, storage.ell_width)
               : std::string(name);
}

std::string storage_title(const Storage& storage) {
    const std::string_view title = row_for(formats, storage.format).title;
    if (storage.format == Format::bsr && storage.block_rows > 0) {
        return fmt::format("{} {}×{}{}", title, storage.block_rows, storage.block_cols,
                           storage.column_major ? " col" : "");
    }
    if (storage.format == Format::sell) {
        return fmt::format("{} {}", title, storage.slice_height);
    }
    if (storage.format == Format::sellcs) {
        return fmt::format("SELL-{}-{}", storage.slice_height, storage.sort_window);
    }
    return storage.format == Format::hyb && storage.ell_width >= 0
               ? fmt::format("{} {}", title, storage.ell_width)
               : std::string(title);
}

Storage fit_storage(Storage storage, const Pattern& pattern) {
    if (storage.format == Format::bsr && storage.block_rows == 0) {
        std::tie(storage.block_rows, storage.block_cols) = best_block_shape(pattern);
    }
    if (storage.format == Format::hyb && storage.ell_width < 0) {
        storage.ell_width = natural_ell_width(pattern);
    }
    return storage;
}

Footprint forecast(const Matrix& matrix, const Storage& storage) {
    return row_for(formats, storage.format).forecast(matrix, storage);
}

void require_fit(const Matrix& matrix, const Storage& storage, ScalarType type, Count free_bytes) {
    if (storage.format == Format::csr) { // It shares the matrix's own arrays.
        return;
    }
    const Footprint footprint = forecast(matrix, storage);
    if (!footprint.why_unsuitable.empty()) {
        throw InputError(footprint.why_unsuitable);
    }
    if (const std::string why = why_not_fit(matrix.pattern(), storage, footprint, type, free_bytes);
        !why.empty()) {
        throw MemoryError(why);
    }
}

std::string why_not_fit(const Pattern& pattern, const Storage& storage, const Footprint& footprint,
                        ScalarType type, Count free_bytes) {
    const Count bytes = footprint.bytes(type);
    if (footprint.slot_count <= max_index && bytes <= free_bytes) {
        return footprint.why_unsuitable;
    }
    const std::string limit = bytes > free_bytes
                                  ? fmt::format("it needs {} of memory, and {} are free", format_bytes(bytes),
                                                format_bytes(free_bytes))
                                  : fmt::format("it needs {} slots ({}), more than 32-bit indices can number",
                                                format_count(footprint.slot_count), format_bytes(bytes));
    std::string why = fmt::format("The {} form would not fit: {}.", storage_title(storage), limit);
    if ((storage.format == Format::ell || storage.format == Format::ellr) &&
        footprint.slot_count / 2 > pattern.nnz()) {
        why +=
            fmt::format(" Every row is padded to the longest, which has {} entries. Try sliced ELL or CSR.",
                        format_count(footprint.slot_count / pattern.rows));
    }
    return why;
}

} // namespace sparsescope
