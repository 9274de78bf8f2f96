#pragma once

#include "app/command.hpp"

namespace sparsescope::app {

/// Some vectors, and where they came from.
struct NamedColumns {
    Columns columns{};
    std::string name{};
};

/// A right-hand side or a guess, as its flags name it.
struct VectorSource {
    std::string path; ///< If only a variable is named, the matrix's own file.
    ReadOptions reading;

    /// `help` is that of --rhs.
    std::vector<Argument> as_rhs(std::string_view help);
    /// How to read a table, apart from the matrix's flags.
    Parameters rhs_parameters();
    /// Those of both that were given, with their values.
    [[nodiscard]] std::vector<std::string> flags();

    /// None if no flag was given. Warnings are shown, and added to the matrix's.
    Columns read(LoadedMatrix& loaded, Index length, Session& session) const;
    /// Without the flags, the one that came with the matrix, if any did. Refuses if that is in doubt.
    NamedColumns read_rhs(LoadedMatrix& loaded, Session& session) const;
    /// For a command that can do without: a doubt is only a warning.
    NamedColumns read_rhs_if_clear(LoadedMatrix& loaded, Session& session) const;

private:
    [[nodiscard]] bool is_given() const { return !path.empty() || !reading.variable.empty(); }
    [[nodiscard]] bool asks_for_ones() const;
};

inline constexpr std::string_view rhs_help = "A file with b, or with many as columns. Without it, b is the "
                                             "one that comes with the matrix, or is made up. "
                                             "The word ones asks for A times ones.";

/// Writes the matrix with its right-hand side, and tells where that went.
void write_system(const std::string& target, const Matrix& matrix, const WriteOptions& options,
                  const std::vector<std::string>& inputs, Session& session);

std::vector<Argument> operator+(std::vector<Argument> first, const std::vector<Argument>& second);

} // namespace sparsescope::app
