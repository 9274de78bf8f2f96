#pragma once

#include "engine/core/error.hpp"
#include "engine/core/scalar.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

// Wording that messages share. Nothing here depends on the user's locale.
namespace sparsescope {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    throw InputError(fmt::format(cause, std::forward<Arguments>(arguments)...));
}

/// "1,234,567"
std::string format_count(Count count);
/// "1 row", "2,003 rows"
std::string format_count(Count count, std::string_view one, std::string_view many);
/// "1.50 MiB"
std::string format_bytes(Count bytes);
/// "1.20 Gflop"
std::string format_flops(double flops);
/// "12.3 ms"
std::string format_seconds(double seconds);
/// "2.5" or "2.5 - 1i", with the fewest digits that tell the value from its neighbours.
std::string format_value(Complex value);

/// Text from the user, in quotes, cut short and with control characters replaced.
std::string quote(std::string_view text);
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Reads all of `text` as a number within [low, high], or refuses it as a value for `what`.
double parse_setting(std::string_view text, std::string_view what, double low, double high);
Index parse_whole_setting(std::string_view text, std::string_view what, Index low, Index high);

} // namespace sparsescope
