#pragma once

#include "engine/core/text.hpp"

#include <algorithm>
#include <ranges>

// Look-up in the engine's tables, whose rows have a `name` and often an `id`.
namespace sparsescope {

template <class Table>
std::string list_names(const Table& table) {
    std::string names;
    for (const auto& row : table) {
        names += names.empty() ? "" : ", ";
        names += row.name;
    }
    return names;
}

/// Refuses an unknown name with the list of known ones. `what` is the noun for a row.
template <class Table>
const auto& row_named(const Table& table, std::string_view name, std::string_view what) {
    const std::string wanted = lower_case(name);
    const auto found = std::ranges::find_if(table, [&](const auto& row) { return row.name == wanted; });
    if (found == std::ranges::end(table)) {
        refuse("There is no {} {}. The choices are {}.", what, quote(name), list_names(table));
    }
    return *found;
}

template <class Table, class Id>
const auto& row_for(const Table& table, Id id) {
    const auto found = std::ranges::find_if(table, [&](const auto& row) { return row.id == id; });
    if (found == std::ranges::end(table)) {
        throw std::logic_error("A table lacks a row for one of its ids.");
    }
    return *found;
}

} // namespace sparsescope
