#pragma once

#include <string>
#include <string_view>

// Text from the user, written so that another program takes it as text and nothing else.

namespace sparsescope {

std::string escape_latex(std::string_view text);
/// One field. What a spreadsheet would run as a formula gets an apostrophe in front.
std::string escape_csv(std::string_view text);
/// One word for a POSIX shell.
std::string escape_shell(std::string_view word);

} // namespace sparsescope
