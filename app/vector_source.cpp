#include "app/vector_source.hpp"

namespace sparsescope::app {

std::vector<Argument> VectorSource::as_rhs(std::string_view help) {
    return {{"--rhs", help, path},
            {"--rhs-variable", "Which vector is b, in a file that holds several.", variable}};
}

std::vector<std::string> VectorSource::flags() {
    std::vector<std::string> words;
    for (const Argument& argument : as_rhs({})) {
        if (!argument.value.empty()) {
            words.insert(words.end(), {std::string(argument.names), argument.value});
        }
    }
    return words;
}

Columns VectorSource::read(LoadedMatrix& loaded, Index length, Session& session) const {
    if (path.empty() && variable.empty()) {
        return {};
    }
    Warnings warnings;
    Columns columns = read_columns(path.empty() ? loaded.source : path, variable, length, session.reading,
                                   warnings, session.console.monitor());
    for (const std::string& warning : warnings) {
        session.console.message("warning", warning);
        loaded.warnings.push_back(warning);
    }
    return columns;
}

Columns VectorSource::read_rhs(LoadedMatrix& loaded, Session& session) const {
    const Columns columns = read(loaded, loaded.matrix.rows(), session);
    session.journal.set_rhs(path.empty() && !variable.empty() ? loaded.source : path, columns);
    return columns.empty() && loaded.rhs ? Columns{*loaded.rhs} : columns;
}

std::vector<Argument> operator+(std::vector<Argument> first, const std::vector<Argument>& second) {
    for (const Argument& argument : second) {
        first.push_back(argument);
    }
    return first;
}

} // namespace sparsescope::app
