#include "engine/io/text/escape.hpp"
#include "engine/storage/formats.hpp"
#include "engine/teaching/array_figure.hpp"

#include <fmt/format.h>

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
    std::string text =
        fmt::format("{{\\sbox0{{$A = \\left(\\begin{{array}}{{{}}}\n", std::string(grid.cols, 'r'));
    for (Index i = 0; i < grid.rows; ++i) {
        for (Index j = 0; j < grid.cols; ++j) {
            const std::optional<Complex>& number = grid.at(i, j).number;
            text += (j == 0 ? "  " : " & ") + (number ? latex_number(*number) : "\\cdot");
        }
        text += " \\\\\n";
    }
    return text +
           "\\end{array}\\right)$}\n"
           "\\[ \\ifdim\\wd0>\\linewidth \\resizebox{\\linewidth}{!}{\\usebox0}\\else \\usebox0\\fi \\]}\n";
}

/// Slots are set like words, so that TeX breaks the lines to fit any page. A space makes their frames
/// overlap.
std::string latex_array(const SlotArray& array, int base) {
    constexpr Index per_source_line = 4;
    std::string text = fmt::format("{{\\raggedright\\hangindent=8em \\fboxsep=1.5pt \\spaceskip=-\\fboxrule\n"
                                   "\\makebox[8em][l]{{\\texttt{{{}}}}}%",
                                   escape_latex(array.name));
    for (Index k = 0; k < array.size(); ++k) {
        text += fmt::format(R"({}\fbox{{\strut$\;{}\;$}})", k % per_source_line == 0 ? "\n  " : " ",
                            array.contents[k].padding ? "\\ast" : latex_number(array.shown(k, base)));
    }
    return text + "\n\\par}\\smallskip\n";
}

} // namespace

std::string as_latex(std::span<const Anatomy> anatomies, int base, std::string_view name) {
    std::string text = fmt::format("% Indices count from {}. An asterisk is padding.\n"
                                   "% A matrix that is wider than the page needs the package graphicx.\n"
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
