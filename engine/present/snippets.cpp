#include "engine/present/snippets.hpp"
#include "engine/api/files.hpp"
#include "engine/io/text/escape.hpp"

namespace sparsescope {

Snippet command_line(std::vector<std::string> words, const SystemSource& source, std::size_t width) {
    Snippet snippet{"sparsescope"};
    if (source.matrix.empty()) {
        snippet.caveats.emplace_back(
            "This system is in no file. Export it first, under the names in the command.");
    }
    words.insert(words.begin() + 1, source.flags.begin(), source.flags.end());
    words.insert(words.begin() + 1,
                 source.matrix.empty()
                     ? "A.mtx"
                     : fmt::format("{}{}", source.matrix.starts_with('-') ? "./" : "", source.matrix));
    for (const std::string& word : words) {
        const std::string escaped = escape_shell(word);
        const std::size_t column = snippet.code.size() - (snippet.code.rfind('\n') + 1);
        snippet.code.append(column + escaped.size() > width ? " \\\n    " : " ").append(escaped);
    }
    return snippet;
}

Snippet as_command_line(const RaceRun& run, const SystemSource& source) {
    SolveRequest settings = run.settings;
    SolveRequest defaults;
    settings.execution = settings.execution.as_used(run.result.run.device);
    std::vector<std::string> words = changed_flags(parameters(settings) + parameters(settings.execution),
                                                   parameters(defaults) + parameters(defaults.execution));
    words.insert(words.begin(), "solve");
    return command_line(words, source);
}

} // namespace sparsescope
