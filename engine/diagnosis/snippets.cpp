#include "engine/diagnosis/snippets.hpp"
#include "engine/io/text/escape.hpp"
#include "engine/operations/files.hpp"

namespace sparsescope {
namespace {

/// `defaults` are the same parameters of another request.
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

} // namespace

std::string Snippet::text() const {
    std::string comments;
    for (const std::string& caveat : caveats) {
        comments += "# " + caveat + '\n';
    }
    return comments + code + '\n';
}

std::vector<std::string> reading_flags(ReadOptions options) {
    ReadOptions defaults;
    return changed_flags(parameters(options), parameters(defaults));
}

Snippet as_command_line(const RaceRun& run, const SystemSource& source) {
    SolveRequest settings = run.settings;
    SolveRequest defaults;
    settings.execution.device = run.result.run.device.gpu ? Device::gpu : Device::cpu;
    Snippet snippet{"sparsescope solve "};
    snippet.code += source.matrix.empty()
                        ? "A.mtx"
                        : escape_shell((source.matrix.starts_with('-') ? "./" : "") + source.matrix);
    for (const std::vector<std::string>& words :
         {source.flags, changed_flags(parameters(settings) + parameters(settings.execution),
                                      parameters(defaults) + parameters(defaults.execution))}) {
        for (const std::string& word : words) {
            snippet.code += ' ' + escape_shell(word);
        }
    }
    if (source.matrix.empty()) {
        snippet.caveats.emplace_back(
            "This system is in no file. Export it first, under the names in the command.");
    }
    return snippet;
}

} // namespace sparsescope
