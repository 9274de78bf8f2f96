#pragma once

#include "engine/core/matrix.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

struct FormatRow {
    Format id;
    std::string_view name;
    std::string_view title;
    std::string_view help;
    Footprint (*forecast)(const Matrix&, const Storage&);
    std::string_view layout;  ///< How to read the arrays, for whoever exports them.
    std::string_view padding; ///< What a padding slot holds.
};

std::span<const FormatRow> storage_formats();

inline constexpr Index tallest_slice = 1024;

/// Reads "3", "2x4" or "auto" into the storage's block.
void parse_block(std::string_view text, Storage& storage);
/// What `parse_block` reads.
std::string block_name(const Storage& storage);

/// Reads "csr", "sell:16", "sellcs:32:256", "hyb:8", "bsr", "bsr:3", "bsr:2x4" or "bsr:3:col".
Storage parse_storage(std::string_view text);
/// What `parse_storage` reads.
std::string storage_name(const Storage& storage);
/// For people: "BSR 3×3".
std::string storage_title(const Storage& storage);

/// Fills in the settings that `storage` leaves open, to suit the pattern.
Storage fit_storage(Storage storage, const Pattern& pattern);

/// Here and in every conversion, `storage` must have been fitted.
Footprint forecast(const Matrix& matrix, const Storage& storage);

/// Why this format cannot be built within `free_bytes`, as a sentence; empty if it can.
std::string why_not_fit(const Pattern& pattern, const Storage& storage, const Footprint& footprint,
                        ScalarType type, Count free_bytes);

/// Refuses a storage that cannot hold the matrix, and throws MemoryError if it would not fit.
void require_fit(const Matrix& matrix, const Storage& storage, ScalarType type, Count free_bytes);

} // namespace sparsescope
