#include "app/vector_source.hpp"

#include "engine/present/snippets.hpp"

namespace sparsescope::app {
namespace {

/// A reader's message names the matrix's flags.
std::string with_rhs_flags(std::string message) {
    for (const std::string_view flag : {"(--decimal-mark", "(--labels", "(--layout", "(--index-base"}) {
        if (const std::size_t at = message.find(flag); at != std::string::npos) {
            message.insert(at + 3, "rhs-");
        }
    }
    return message;
}

} // namespace

std::vector<Argument> VectorSource::as_rhs(std::string_view help) {
    return {{"--rhs", help, path},
            {"--rhs-variable", "Which vector is b, in a file that holds several.", reading.variable}};
}

Parameters VectorSource::rhs_parameters() {
    return sparsescope::rhs_parameters(reading);
}

std::vector<std::string> VectorSource::flags() {
    ReadOptions defaults;
    std::vector<std::string> words = changed_flags(rhs_parameters(), sparsescope::rhs_parameters(defaults));
    for (const Argument& argument : as_rhs({})) {
        if (!argument.value.empty()) {
            words.insert(words.end(), {std::string(argument.names), argument.value});
        }
    }
    return words;
}

bool VectorSource::asks_for_ones() const {
    std::error_code ignored;
    return path == "ones" && !std::filesystem::exists(path, ignored);
}

Columns VectorSource::read(LoadedMatrix& loaded, Index length, Session& session) const {
    if (!is_given()) {
        return {};
    }
    Warnings warnings;
    const Columns columns =
        read_columns(path.empty() ? loaded.source : path, length, warnings, reading,
                     spelling_of(session.reading, loaded.warnings), session.console.monitor());
    for (const std::string& warning : warnings) {
        session.console.message("warning", loaded.warnings.emplace_back(with_rhs_flags(warning)));
    }
    return columns;
}

NamedColumns VectorSource::read_rhs(LoadedMatrix& loaded, Session& session) const {
    if (asks_for_ones()) {
        return {};
    }
    if (!is_given() && !loaded.rhs.doubt.empty()) {
        refuse("{}: {} Name b with --rhs or --rhs-variable, or ask for A times ones with --rhs ones.",
               loaded.source, loaded.rhs.doubt);
    }
    if (!is_given()) {
        return {loaded.rhs.columns, loaded.rhs.name};
    }
    const VectorPlace place{path.empty() ? loaded.source : path, reading.variable};
    try {
        const Columns columns = read(loaded, loaded.matrix.rows(), session);
        require_rhs_length(columns, loaded.matrix.rows());
        session.journal.set_rhs(place, columns);
        return {columns, name_of(place)};
    } catch (const InputError& error) {
        throw InputError(with_rhs_flags(error.what()));
    }
}

NamedColumns VectorSource::read_rhs_if_clear(LoadedMatrix& loaded, Session& session) const {
    if (!is_given() && !loaded.rhs.doubt.empty()) {
        session.console.message(
            "warning", loaded.warnings.emplace_back(loaded.rhs.doubt +
                                                    " It was left out; --rhs or --rhs-variable names it."));
        return {};
    }
    return read_rhs(loaded, session);
}

void write_system(const std::string& target, const Matrix& matrix, const WriteOptions& options,
                  const std::vector<std::string>& inputs, Session& session) {
    for (const std::string& note :
         sparsescope::write_system(target, matrix, options, inputs, session.console.monitor())) {
        session.console.message("note", note);
    }
}

std::vector<Argument> operator+(std::vector<Argument> first, const std::vector<Argument>& second) {
    for (const Argument& argument : second) {
        first.push_back(argument);
    }
    return first;
}

} // namespace sparsescope::app
