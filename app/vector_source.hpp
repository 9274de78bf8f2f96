#pragma once

#include "app/command.hpp"

namespace sparsescope::app {

/// A right-hand side or a guess, as its two flags name it.
struct VectorSource {
    std::string path; ///< If only a variable is named, the matrix's own file.
    std::string variable;

    std::vector<Argument> as_rhs(std::string_view help);
    /// Those of `as_rhs` that were given, with their values.
    [[nodiscard]] std::vector<std::string> flags();
    /// None if neither flag was given. Warnings are shown, and added to the matrix's.
    Columns read(LoadedMatrix& loaded, Index length, Session& session) const;
    /// Without the flags, the one in the matrix's file, if it has one.
    Columns read_rhs(LoadedMatrix& loaded, Session& session) const;
};

std::vector<Argument> operator+(std::vector<Argument> first, const std::vector<Argument>& second);

} // namespace sparsescope::app
