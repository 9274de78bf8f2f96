#pragma once

// The manual page and the shell's completion come from the same tables as --help, so they cannot go stale.

#include "app/command.hpp"

namespace sparsescope::app {

inline constexpr std::string_view program_summary =
    "See, convert, factor and solve sparse matrices. Without a command, it opens the window.";
inline constexpr std::string_view exit_statuses =
    "0 done; 1 no good answer; 2 bad input or usage; 3 a missing device or too little memory.";

/// "auto|cpu|gpu", "NUMBER" or "TEXT"; empty for a flag that takes no value.
std::string values_of(const Parameter& parameter);
/// With the default in brackets.
std::string help_of(const Parameter& parameter);

std::string manual_page(const std::vector<Syntax>& commands, const Parameters& common);
std::string bash_completion(const std::vector<Syntax>& commands, const Parameters& common);

} // namespace sparsescope::app
