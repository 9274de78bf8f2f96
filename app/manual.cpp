#include "app/manual.hpp"

#include "engine/io/generators/generators.hpp"
#include <cmark.h>
#include <regex>

namespace sparsescope::app {
namespace {

std::string plain(std::string_view text) {
    static const std::regex mark("[[:punct:]]");
    return std::regex_replace(std::string(text), mark, "\\$&");
}

std::string entry(std::string_view term, std::string_view value, std::string_view help) {
    return fmt::format("**{}** {}\n> {}\n\n", plain(term), plain(value), plain(help));
}

std::string entries(const Parameters& parameters) {
    std::string text;
    for (const Parameter& parameter : parameters) {
        text +=
            parameter.kind == Parameter::Kind::positional
                ? entry("N", "", parameter.about.help)
                : entry(fmt::format("--{}", parameter.about.name), values_of(parameter), help_of(parameter));
    }
    return text;
}

/// Lines of a function that add to the flags, and take the choices of the flag before the cursor.
std::string offer(const std::vector<Argument>& arguments, const Parameters& parameters) {
    std::string flags;
    std::string choices;
    for (const Argument& argument : arguments) {
        flags += argument.names.starts_with('-') ? fmt::format(" {}", argument.names) : std::string();
    }
    for (const Parameter& parameter : parameters) {
        flags +=
            parameter.kind == Parameter::Kind::positional ? "" : fmt::format(" --{}", parameter.about.name);
        if (!parameter.options.empty()) {
            std::string names = list_names(parameter.options);
            std::erase(names, ',');
            choices += fmt::format("        [[ $3 == --{} ]] && words='{}'\n", parameter.about.name, names);
        }
    }
    std::ranges::replace(flags, ',', ' ');
    return fmt::format("        flags+='{}'\n{}", flags, choices);
}

} // namespace

std::string values_of(const Parameter& parameter) {
    std::string values = list_names(parameter.options);
    std::erase(values, ' ');
    std::ranges::replace(values, ',', '|');
    return !values.empty() || parameter.kind == Parameter::Kind::flag ? values
           : parameter.kind == Parameter::Kind::number                ? "NUMBER"
           : parameter.kind == Parameter::Kind::path                  ? "PATH"
                                                                      : "TEXT";
}

std::string help_of(const Parameter& parameter) {
    return parameter.get().empty() || parameter.kind == Parameter::Kind::flag
               ? std::string(parameter.about.help)
               : fmt::format("{} [{}]", parameter.about.help, parameter.get());
}

std::string manual_page(const std::vector<Syntax>& commands, const Parameters& common) {
    std::string text = fmt::format(
        "# NAME\nsparsescope - explore, factor and solve sparse matrices\n# SYNOPSIS\n"
        "**sparsescope** [*MATRIX* or *WORKSPACE*]...\n\n**sparsescope** *COMMAND* [*ARGUMENT*]...\n"
        "# DESCRIPTION\n{}\nNo command needs a display.\n# COMMON OPTIONS\n{}# COMMANDS\n",
        plain(program_summary), entries(common));
    for (const Syntax& command : commands) {
        text += fmt::format("## {}\n{}\n\n", command.name, plain(command.help));
        for (const Argument& argument : command.arguments) {
            text += entry(argument.names, argument.names.starts_with('-') ? "PATH" : "", argument.help);
        }
        text += entries(command.parameters);
        for (const std::string_view example : command.examples) {
            text += fmt::format("$ sparsescope {} {}\n\n", command.name, plain(example));
        }
    }
    text += "# GENERATORS\nThese serve wherever a matrix file does.\n\n";
    for (const GeneratorRow& row : generators()) {
        text += entry(usage_of(row), "", row.help);
    }
    text += fmt::format("# EXIT STATUS\n{}\n# SEE ALSO\nThe whole manual is in share/doc/sparsescope, under "
                        "the prefix that the program was installed to.\n",
                        plain(exit_statuses));
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> page(
        cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
    const std::unique_ptr<char, decltype(&std::free)> roff(cmark_render_man(page.get(), CMARK_OPT_DEFAULT, 0),
                                                           std::free);
    return fmt::format(
        ".\\\" -*- coding: UTF-8 -*-\n.TH SPARSESCOPE 1 \"\" \"SparseScope {}\"\n.nh\n.ad l\n{}",
        SPARSESCOPE_VERSION, roff.get());
}

std::string bash_completion(const std::vector<Syntax>& commands, const Parameters& common) {
    std::string names;
    std::string cases;
    for (const Syntax& command : commands) {
        names += fmt::format(" {}", command.name);
        cases += fmt::format("    {})\n{}        ;;\n", command.name,
                             offer(command.arguments, command.parameters));
    }
    return fmt::format(R"(_sparsescope() {{
    local flags=--help words=
{}    case ${{COMP_WORDS[1]}} in
{}    esac
    if [[ -z $words && $2 == -* ]]; then
        words=$flags
    elif ((COMP_CWORD == 1)); then
        words='{}'
    fi
    # With no word to offer, the shell offers files.
    COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _sparsescope sparsescope
)",
                       offer({}, common), cases, names);
}

} // namespace sparsescope::app
