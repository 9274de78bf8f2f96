#pragma once

#include "engine/core/parameter.hpp"
#include "engine/io/right_hand_sides.hpp"
#include "engine/ordering/permutation.hpp"

namespace sparsescope {

struct LoadedMatrix : Contents {
    std::string source{}; ///< The path or the generator, as given.
    std::string name{};   ///< Short, for titles.
    double seconds = 0;
};

/// Opens a file, or builds a generator such as "gen:grid7:64".
LoadedMatrix load_matrix(const std::string& source, const ReadOptions& options = {},
                         const Monitor& monitor = {});

/// Reads text that did not come from a file, such as cells copied from a spreadsheet.
LoadedMatrix load_text(std::string_view text, const std::string& name, const Monitor& monitor = {});

/// Reads a vector of indices, counted from 0 or from 1, or a permutation matrix.
SharedBuffer<Index> load_permutation(const std::string& path, const Monitor& monitor = {});
/// Writes the old index of each new one, counted from 1.
void write_permutation(const std::string& path, const Permutation& permutation, Index size,
                       const Monitor& monitor = {});

Parameters parameters(ReadOptions& options);
/// Those about text, under names of their own for the right-hand side.
Parameters rhs_parameters(ReadOptions& options);
Parameters parameters(WriteOptions& options);

} // namespace sparsescope
