#include "engine/storage/formats.hpp"

#include "engine/core/table.hpp"
#include "engine/storage/form.hpp"

#include <array>

namespace sparsescope {
namespace {

constexpr Index largest_block = 64;

constexpr std::array formats{
    FormatRow{Format::coo, "coo", "COO", "A row, a column and a value for each entry.", forecast_coo},
    FormatRow{Format::csr, "csr", "CSR", "Entries row by row, with a pointer to the start of each row.",
              forecast_csr},
    FormatRow{Format::csc, "csc", "CSC",
              "Entries column by column, with a pointer to the start of each column.", forecast_csc},
    FormatRow{Format::ell, "ell", "ELLPACK-R",
              "Every row padded to the longest, with each row's true length.", forecast_ell},
    FormatRow{Format::sell, "sell", "Sliced ELL", "Slices of rows, each padded only to its own longest row.",
              forecast_sell},
    FormatRow{Format::bsr, "bsr", "BSR", "Dense blocks in compressed rows, with one index for each block.",
              forecast_bsr},
};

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
    const std::size_t colon = text.find(':');
    const FormatRow& row = row_named(formats, text.substr(0, colon), "storage format");
    Storage storage{.format = row.id};
    if (colon == std::string_view::npos) {
        return storage;
    }
    const std::string_view setting = text.substr(colon + 1);
    if (row.id == Format::bsr) {
        parse_block(setting, storage);
    } else if (row.id == Format::sell) {
        storage.slice_height = parse_whole_setting(setting, "A slice's height", 1, tallest_slice);
    } else {
        refuse("{} takes no size. Write {} alone.", row.title, row.name);
    }
    return storage;
}

std::string storage_name(const Storage& storage) {
    const std::string_view name = row_for(formats, storage.format).name;
    if (storage.format == Format::bsr && storage.block_rows > 0) {
        return fmt::format("{}:{}", name, block_name(storage));
    }
    if (storage.format == Format::sell && storage.slice_height != Storage{}.slice_height) {
        return fmt::format("{}:{}", name, storage.slice_height);
    }
    return std::string(name);
}

std::string storage_title(const Storage& storage) {
    const std::string_view title = row_for(formats, storage.format).title;
    if (storage.format == Format::bsr && storage.block_rows > 0) {
        return fmt::format("{} {}×{}", title, storage.block_rows, storage.block_cols);
    }
    if (storage.format == Format::sell) {
        return fmt::format("{} {}", title, storage.slice_height);
    }
    return std::string(title);
}

Storage fit_storage(Storage storage, const Pattern& pattern) {
    if (storage.format == Format::bsr && storage.block_rows == 0) {
        storage.block_rows = storage.block_cols = std::max(2, natural_block_size(pattern));
    }
    return storage;
}

Footprint forecast(const Pattern& pattern, const Storage& storage) {
    return row_for(formats, storage.format).forecast(pattern, storage);
}

std::string why_not_fit(const Pattern& pattern, const Storage& storage, const Footprint& footprint,
                        ScalarType type, Count free_bytes) {
    const Count bytes = footprint.bytes(type);
    if (footprint.slot_count <= max_index && bytes <= free_bytes) {
        return {};
    }
    const std::string limit = bytes > free_bytes
                                  ? fmt::format("it needs {} of memory, and {} are free", format_bytes(bytes),
                                                format_bytes(free_bytes))
                                  : fmt::format("it needs {} slots ({}), more than 32-bit indices can number",
                                                format_count(footprint.slot_count), format_bytes(bytes));
    std::string why = fmt::format("The {} form would not fit: {}.", storage_title(storage), limit);
    if (storage.format == Format::ell && footprint.slot_count / 2 > pattern.nnz()) {
        why +=
            fmt::format(" Every row is padded to the longest, which has {} entries. Try sliced ELL or CSR.",
                        format_count(footprint.slot_count / pattern.rows));
    }
    return why;
}

} // namespace sparsescope
