#include "engine/teaching/figure.hpp"

#include <fmt/format.h>

namespace sparsescope {
namespace {

std::string short_real(double value, int digits) {
    const double size = std::abs(value);
    std::string text = size < 1e6 && size == std::floor(size) ? fmt::format("{:.0f}", size)
                                                              : fmt::format("{:.{}g}", size, digits);
    for (const std::string_view wordy : {"e+0", "e-0", "e+"}) {
        if (const std::size_t at = text.find(wordy); at != std::string::npos) {
            text.replace(at, wordy.size(), wordy[1] == '-' ? "e-" : "e");
        }
    }
    return (value < 0 ? "−" : "") + text;
}

} // namespace

Grid Grid::blank(std::string title, Index rows, Index cols) {
    return {std::move(title), rows, cols, std::vector<Tile>(Count{rows} * cols)};
}

Grid Grid::of(std::string title, const Matrix& matrix) {
    Grid grid = blank(std::move(title), matrix.rows(), matrix.cols());
    const Pattern& pattern = matrix.pattern();
    for (Index k = 0; k < pattern.nnz(); ++k) {
        grid.at(pattern.row_of(k), pattern.columns[k]) = {Look::entry, matrix.values()[k]};
    }
    return grid;
}

std::vector<Position> Grid::find(Look look) const {
    std::vector<Position> found;
    for (Index k = 0; k < rows * cols; ++k) {
        if (tiles[k].look == look) {
            found.push_back({k / cols, k % cols});
        }
    }
    return found;
}

Strip Strip::of(std::string name, const Vector& values) {
    Strip strip{std::move(name)};
    for (Index k = 0; k < values.size(); ++k) {
        strip.tiles.push_back({Look::entry, values[k]});
    }
    return strip;
}

std::string short_number(Complex value, int digits) {
    if (value.imag() == 0) {
        return short_real(value.real(), digits);
    }
    const std::string imaginary = short_real(value.imag(), digits) + 'i';
    return value.real() == 0 ? imaginary
                             : short_real(value.real(), digits) + (value.imag() < 0 ? "" : "+") + imaginary;
}

} // namespace sparsescope
