#include "engine/io/text/escape.hpp"
#include "engine/storage/formats.hpp"
#include "engine/teaching/array_figure.hpp"

#include <fmt/ranges.h>

#include <regex>

namespace sparsescope {
namespace {

std::string latex_number(Complex value) {
    std::string text = short_number(value, 6);
    for (const auto& [plain, typeset] : {std::pair("−", "-"),
                                         {"e(-?[0-9]+)", "\\cdot 10^{$1}"},
                                         {"inf", "\\infty "},
                                         {"nan", "\\mathrm{NaN}"}}) {
        text = std::regex_replace(text, std::regex(plain), typeset);
    }
    return text;
}

std::string latex_matrix(const Matrix& matrix) {
    const Grid grid = Grid::of({}, matrix);
    std::string text = fmt::format("\\[ A = \\left(\\begin{{array}}{{{}}}\n", std::string(grid.cols, 'r'));
    for (Index i = 0; i < grid.rows; ++i) {
        for (Index j = 0; j < grid.cols; ++j) {
            const std::optional<Complex>& number = grid.at(i, j).number;
            text += (j == 0 ? "  " : " & ") + (number ? latex_number(*number) : "\\cdot");
        }
        text += " \\\\\n";
    }
    return text + "\\end{array}\\right) \\]\n";
}

std::string latex_array(const SlotArray& array, int base) {
    constexpr Index per_line = 12; // As many as a slide has room for.
    std::string text;
    for (Index first = 0; first < array.size(); first += per_line) {
        std::vector<std::string> cells;
        for (Index k = first; k < std::min(first + per_line, array.size()); ++k) {
            cells.push_back(array.contents[k].padding ? "$\\ast$"
                                                      : '$' + latex_number(array.shown(k, base)) + '$');
        }
        text +=
            fmt::format("\\par\\noindent\\makebox[8em][l]{{\\texttt{{{}}}}}%\n"
                        "\\begin{{tabular}}{{|*{{{}}}{{c|}}}}\\hline\n  {} \\\\\\hline\n\\end{{tabular}}"
                        "\\par\\smallskip\n",
                        first == 0 ? escape_latex(array.name) : "", cells.size(), fmt::join(cells, " & "));
    }
    return text;
}

} // namespace

std::string as_latex(std::span<const Anatomy> anatomies, int base, std::string_view name) {
    std::string text = fmt::format("% Indices count from {}. An asterisk is padding.\n"
                                   "\\par\\noindent\\textbf{{{}}}\n{}",
                                   base, escape_latex(name), latex_matrix(anatomies.front().matrix()));
    for (const Anatomy& anatomy : anatomies) {
        text += fmt::format("\\par\\medskip\\noindent\\textbf{{{}}}\\par\\smallskip\n",
                            escape_latex(storage_title(anatomy.storage())));
        for (const SlotArray& array : anatomy.arrays()) {
            text += latex_array(array, base);
        }
    }
    return text;
}

} // namespace sparsescope
