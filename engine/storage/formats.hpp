#pragma once

#include "engine/core/pattern.hpp"
#include "engine/storage/storage.hpp"

#include <span>
#include <string>

namespace sparsescope {

struct FormatRow {
    Format id;
    std::string_view name;
    std::string_view title;
    std::string_view help;
    Footprint (*forecast)(const Pattern&, const Storage&);
};

std::span<const FormatRow> storage_formats();

inline constexpr Index tallest_slice = 1024;

/// Reads "3", "2x4" or "auto" into the storage's block.
void parse_block(std::string_view text, Storage& storage);
/// What `parse_block` reads.
std::string block_name(const Storage& storage);

/// Reads "csr", "sell:16", "bsr", "bsr:3" or "bsr:2x4".
Storage parse_storage(std::string_view text);
/// What `parse_storage` reads.
std::string storage_name(const Storage& storage);
/// For people: "BSR 3×3".
std::string storage_title(const Storage& storage);

/// Fills in the settings that `storage` leaves open, to suit the pattern.
Storage fit_storage(Storage storage, const Pattern& pattern);

/// Here and in every conversion, `storage` must have been fitted.
Footprint forecast(const Pattern& pattern, const Storage& storage);

/// Why this form cannot be built within `free_bytes`, as a sentence; empty if it can.
std::string why_not_fit(const Pattern& pattern, const Storage& storage, const Footprint& footprint,
                        ScalarType type, Count free_bytes);

} // namespace sparsescope
