#pragma once

#include "engine/core/monitor.hpp"
#include "engine/io/contents.hpp"
#include "engine/io/text/text_reader.hpp"

namespace sparsescope {

/// A text file's lines of numbers, before anything is known of their meaning.
struct NumberTable {
    std::vector<std::string> heading; ///< The last line of words before the numbers, in lower case.
    std::vector<double> first;        ///< The first line of numbers, which may be a size line.
    std::size_t width = 0;            ///< Of every later line; that of the first if there is none.
    Buffer<double> rest;
    /// For each cell of `first` and then of `rest`, if any is written as a complex number; else empty.
    std::vector<double> imaginary;

    [[nodiscard]] Count later_lines() const {
        return width == 0 ? 0 : static_cast<Count>(rest.size() / width);
    }
};

/// The numbers of one line of data, or nothing if a field is not a number.
std::optional<std::vector<double>> numbers_in(std::string_view data);

/// Skips titles and comments. Refuses lines of unequal width, and words among the numbers.
NumberTable read_number_table(TextReader& text, const ReadOptions& options, Warnings& warnings,
                              const Monitor& monitor);

} // namespace sparsescope
