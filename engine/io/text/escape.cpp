#include "engine/io/text/escape.hpp"

#include <algorithm>
#include <array>

namespace sparsescope {
namespace {

std::string quoted(std::string_view text, char mark, std::string_view within) {
    std::string result(1, mark);
    for (const char c : text) {
        result += c == mark ? within : std::string_view(&c, 1);
    }
    return result + mark;
}

} // namespace

std::string escape_latex(std::string_view text) {
    using Rule = std::pair<std::string_view, std::string_view>;
    static constexpr auto rules = std::to_array<Rule>({
        {"\\", "\\textbackslash{}"},
        {"~", "\\textasciitilde{}"},
        {"^", "\\textasciicircum{}"},
        {"<", "\\textless{}"},
        {">", "\\textgreater{}"},
        {"|", "\\textbar{}"},
        {"#", "\\#"},
        {"$", "\\$"},
        {"%", "\\%"},
        {"&", "\\&"},
        {"_", "\\_"},
        {"{", "\\{"},
        {"}", "\\}"},
        {"×", "$\\times$"},
        {"σ", "$\\sigma$"},
        {"›", "/"},
        {"ᵀ", "$^T$"},
    });
    std::string result;
    while (!text.empty()) {
        const auto* rule =
            std::ranges::find_if(rules, [&](const Rule& r) { return text.starts_with(r.first); });
        if (rule != rules.end()) {
            result += rule->second;
        } else {
            result += static_cast<unsigned char>(text.front()) < ' ' ? ' ' : text.front();
        }
        text.remove_prefix(rule != rules.end() ? rule->first.size() : 1);
    }
    return result;
}

std::string escape_csv(std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    const bool formula = start != std::string_view::npos && text.find_first_of("=+-@", start) == start;
    const std::string safe = std::string(formula ? "'" : "").append(text);
    return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? safe : quoted(safe, '"', "\"\"");
}

std::string escape_shell(std::string_view word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_-+./:,=").find(static_cast<char>(c)) != std::string_view::npos;
    };
    return !word.empty() && std::ranges::all_of(word, is_plain) ? std::string(word)
                                                                : quoted(word, '\'', "'\\''");
}

} // namespace sparsescope
