#include "engine/teaching/editing.hpp"

#include "engine/analysis/selection.hpp"
#include "engine/core/text.hpp"
#include "engine/core/triplets.hpp"
#include "engine/io/text/number.hpp"
#include "engine/storage/formats.hpp"

#include <fmt/ranges.h>

#include <regex>
#include <sstream>

namespace sparsescope {
namespace {

/// Real, unless a value is not.
Matrix from_grid(const Grid& grid) {
    const bool complex = std::ranges::any_of(
        grid.tiles, [](const Tile& tile) { return tile.number && tile.number->imag() != 0; });
    const auto gather = [&]<class T>(Triplets<T> entries) {
        for (const Position cell : grid.find(Look::entry)) {
            entries.add(cell.row, cell.column, scalar_cast<T>(*grid.at(cell.row, cell.column).number));
        }
        return assemble(std::move(entries));
    };
    return complex ? gather(Triplets<Complex>{grid.rows, grid.cols})
                   : gather(Triplets<double>{grid.rows, grid.cols});
}

Tile tile_for(std::optional<Complex> value) {
    return {value ? Look::entry : Look::absent, value};
}

/// The entry that is nearest to a cell within its row, or within the next row that has any.
Position nearest_entry(const Pattern& pattern, Position cell) {
    const Index i = pattern.row_of(std::min(pattern.row_start[cell.row], pattern.nnz() - 1));
    return {i, std::ranges::min(pattern.row(i), {}, [&](Index j) { return std::abs(j - cell.column); })};
}

bool same_number(Complex a, Complex b) {
    return a == b || (std::isnan(std::abs(a)) && std::isnan(std::abs(b)));
}

} // namespace

bool is_small(const Matrix& matrix) {
    return std::max(matrix.rows(), matrix.cols()) <= largest_sketch;
}

Matrix blank_matrix(Index rows, Index cols) {
    return assemble(Triplets<double>{rows, cols});
}

std::optional<Complex> parse_entry(std::string_view text) {
    // Blanks may stand only around a sign: "1 2" is not 12.
    std::string plain(trim(text));
    for (const auto& [spelt, meant] : {std::pair("−", "-"), {" *([-+]) *", "$1"}}) {
        plain = std::regex_replace(plain, std::regex(spelt), meant);
    }
    if (plain.empty() || plain == ".") {
        return std::nullopt;
    }
    const auto [first, second] =
        split_complex(plain).value_or(std::pair<std::string_view, std::string_view>(plain, "0"));
    const std::optional<Number> real = parse_number(first);
    const std::optional<Number> imaginary = parse_number(second);
    if (!real || !imaginary || !is_finite(Complex(real->value, imaginary->value)) ||
        real->evidence == MarkEvidence::ambiguous || imaginary->evidence == MarkEvidence::ambiguous) {
        refuse("{} is not a number such as 3, -0.5 or 1+2i.", quote(text));
    }
    return Complex(real->value, imaginary->value);
}

Matrix parse_sketch(const std::vector<std::string>& rows) {
    Grid grid;
    for (const std::string& row : rows) {
        std::istringstream words(row);
        Index length = 0;
        for (std::string word; words >> word; ++length) {
            grid.tiles.push_back(tile_for(parse_entry(word)));
        }
        if (grid.rows++ > 0 && length != grid.cols) {
            refuse("The row {} has {} cells, and the first has {}.", quote(row), length, grid.cols);
        }
        grid.cols = length;
    }
    return from_grid(grid);
}

Matrix with_entry(const Matrix& matrix, Position cell, std::optional<Complex> value, Mirror mirror) {
    Grid grid = Grid::of({}, matrix);
    if (mirror != Mirror::none) {
        const bool conjugated = mirror == Mirror::conjugate && value && value->imag() != 0;
        grid.at(cell.column, cell.row) = tile_for(conjugated ? std::conj(*value) : value);
    }
    grid.at(cell) = tile_for(value);
    return from_grid(grid);
}

Matrix resized(const Matrix& matrix, Index rows, Index cols) {
    const Grid old = Grid::of({}, matrix);
    Grid grid = Grid::blank({}, rows, cols);
    for (const Position cell : old.find(Look::entry)) {
        if (cell.row < rows && cell.column < cols) {
            grid.at(cell) = old.at(cell.row, cell.column);
        }
    }
    return from_grid(grid);
}

double unused_value(const Matrix& matrix) {
    const SharedBuffer<Complex> values = matrix.values().as<Complex>();
    double value = 1;
    while (std::ranges::count(*values, Complex(value)) > 0) {
        ++value;
    }
    return value;
}

Piece piece_of(const Matrix& matrix, Position first, Position end, Position centre) {
    if (is_small(matrix) || matrix.rows() == 0 || matrix.cols() == 0) {
        return {{}, is_small(matrix) ? matrix : Matrix()};
    }
    const Index longer = std::max(end.row - first.row, end.column - first.column);
    if (longer > largest_sketch || end.row <= first.row || end.column <= first.column) {
        static constexpr Index side = 12; // Blocks of 2, 3, 4 and 6 keep their places in it.
        const Position aim = matrix.nnz() > 0 ? nearest_entry(matrix.pattern(), centre) : centre;
        const auto around = [](Index line, Index size) {
            const Index from = line / side * side;
            if (from > 0 && size - from < side / 2) { // A sliver at the edge would show little.
                return RowRange{from - side, size};
            }
            return RowRange{from, from + std::min(side, size - from)};
        };
        const RowRange rows = around(aim.row, matrix.rows());
        const RowRange columns = around(aim.column, matrix.cols());
        first = {rows.begin, columns.begin};
        end = {rows.end, columns.end};
    }
    return {first, submatrix(matrix, {IndexSet::between(first.row, end.row),
                                      IndexSet::between(first.column, end.column)})};
}

std::string mark_changes(Shelf& shelf, const Anatomy& before, const Anatomy& after) {
    std::vector<std::string> parts;
    for (std::size_t k = 0; k < after.arrays().size(); ++k) {
        const SlotArray& old = before.arrays()[k];
        const SlotArray& now = after.arrays()[k];
        Index written = 0;
        for (Index slot = 0; slot < now.size(); ++slot) {
            const Slot& is = now.contents[slot];
            // A slot that now belongs to another entry counts as changed, even if its number is the same.
            const bool follows_entry = !now.is_outline() && now.name != "block_columns" && !is.padding;
            if (slot >= old.size() || !same_number(old.contents[slot].number, is.number) ||
                (follows_entry && old.contents[slot].cells != is.cells)) {
                shelf.strips[k].tiles[slot].look = is.padding ? Look::padding : Look::moved;
                shelf.strips[k].tiles[slot].stress = is.padding ? Stress::involved : Stress::none;
                ++written;
            }
        }
        if (written > 0) {
            parts.push_back(fmt::format("{} in {}", format_count(written, "slot", "slots"), now.name));
        }
    }
    const Count growth = after.bytes().total() - before.bytes().total();
    return fmt::format(
        "{} rewrote {}{}.", storage_title(after.storage()),
        parts.empty() ? "no slot" : fmt::format("{}", fmt::join(parts, ", ")),
        growth == 0 ? ""
                    : fmt::format("; it {} by {} bytes", growth > 0 ? "grew" : "shrank", std::abs(growth)));
}

} // namespace sparsescope
