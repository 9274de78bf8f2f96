#pragma once

#include "engine/present/json.hpp"

#include <nlohmann/json.hpp>

// What the sources that write JSON share.
namespace sparsescope {

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

inline Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

/// Adds the device, the scalar type, the timings and the notes.
Json with_run(Json json, const RunRecord& run);

} // namespace sparsescope
