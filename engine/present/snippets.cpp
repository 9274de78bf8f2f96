#include "engine/present/snippets.hpp"
#include "engine/api/files.hpp"
#include "engine/io/text/escape.hpp"

namespace sparsescope {

std::vector<std::string> changed_flags(const Parameters& parameters, const Parameters& defaults) {
    std::vector<std::string> words;
    for (std::size_t k = 0; k < parameters.size(); ++k) {
        const Parameter& parameter = parameters[k];
        if (parameter.get() != defaults[k].get() && (!parameter.applies || parameter.applies())) {
            words.push_back(fmt::format("--{}", parameter.about.name));
            if (parameter.kind != Parameter::Kind::flag) {
                words.push_back(parameter.get());
            }
        }
    }
    return words;
}

std::vector<std::string> reading_flags(ReadOptions options) {
    ReadOptions defaults;
    return changed_flags(parameters(options), parameters(defaults));
}

ReadOptions options_for(const std::vector<std::string>& flags) {
    ReadOptions options;
    const Parameters known = parameters(options);
    for (auto word = flags.begin(); word != flags.end(); ++word) {
        const Parameter& parameter =
            parameter_named(known, std::string_view(*word).substr(std::min<std::size_t>(2, word->size())));
        const bool takes_value = parameter.kind != Parameter::Kind::flag && word + 1 != flags.end();
        parameter.set(takes_value ? std::string_view(*++word) : "true");
    }
    return options;
}

Snippet command_line(std::vector<std::string> words, const SystemSource& source) {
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
        snippet.code.append(" ").append(escape_shell(word));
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
