#include "engine/io/names.hpp"

#include "engine/core/text.hpp"
#include "engine/io/text/text_reader.hpp"

#include <algorithm>

namespace sparsescope {
namespace {

/// As a spreadsheet writes a cell: in quotes, with those inside doubled.
std::string unquoted(std::string_view text) {
    if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) {
        return std::string(text);
    }
    std::string name;
    for (std::size_t at = 1; at + 1 < text.size(); at += text.substr(at).starts_with("\"\"") ? 2 : 1) {
        name += text[at];
    }
    return name;
}

} // namespace

std::vector<std::string> read_names(const std::filesystem::path& path, const Monitor& monitor) {
    std::vector<std::string> names;
    bool after_blank = false;
    try {
        Input input(open_file(path));
        TextReader(input).for_each_line(monitor, [&](std::string_view line) {
            if (std::ranges::any_of(line,
                                    [](char c) { return c >= 0 && c < ' ' && c != '\t' && c != '\r'; })) {
                refuse("This is not plain text. Write one name on each line.");
            }
            if (trim(line).empty()) {
                after_blank = true;
            } else if (after_blank) {
                refuse("A name follows a blank line. Give every unknown a name, or remove the blank lines.");
            } else {
                names.push_back(unquoted(trim(line)));
            }
        });
    } catch (const InputError& error) {
        refuse("{}: {}", path.string(), error.what());
    }
    return names;
}

} // namespace sparsescope
