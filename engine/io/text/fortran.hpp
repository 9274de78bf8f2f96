#pragma once

#include "engine/io/text/text_reader.hpp"

namespace sparsescope {

/// A Fortran format for numbers, such as (1P,4E20.12) or (1X,2(3I6)).
class FortranFormat {
public:
    /// Refuses a format that it cannot follow.
    explicit FortranFormat(std::string_view text);

    /// Reads `count` numbers, starting on a new line. `what` names them in messages.
    Buffer<double> read(TextReader& text, Count count, std::string_view what, const Monitor& monitor) const;

private:
    struct Item {
        char kind = 'x'; ///< i, f or e for a number; x to skip columns.
        int width = 0;
        int decimals = 0;
        int scale = 0;
    };

    void parse_group(std::string_view& text, int depth);
    void parse_item(std::string_view& text, int repeat);
    static std::optional<double> convert(std::string_view field, const Item& item);
    static bool read_by_blanks(std::string_view line, std::span<const Item> items, Count wanted,
                               Buffer<double>& numbers);
    static void read_by_columns(std::string_view line, std::span<const Item> items, Count wanted,
                                Buffer<double>& numbers);

    std::vector<Item> items_;
    std::size_t reversion_ = 0; ///< Where lines after the first start: at the last outermost group.
    int scale_ = 0;
};

} // namespace sparsescope
