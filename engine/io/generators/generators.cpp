#include "engine/io/generators/generators.hpp"

#include "engine/core/table.hpp"
#include "engine/io/generators/builders.hpp"

#include <array>

namespace sparsescope {
namespace {

// The largest sizes are those whose entries can be numbered in 32 bits.
constexpr std::array table{
    GeneratorRow{"grid5", "side", 20724, "5-point grid in 2D; positive definite", "", 0, 0, builders::grid5},
    GeneratorRow{"grid7", "side", 674, "7-point grid in 3D; positive definite", "", 0, 0, builders::grid7},
    GeneratorRow{"grid27", "side", 430, "27-point grid in 3D; positive definite", "", 0, 0, builders::grid27},
    GeneratorRow{"block3", "side", 207, "27-point grid with 3 unknowns a node; positive definite", "", 0, 0,
                 builders::block3},
    GeneratorRow{"mesh", "points", 1'000'000'000,
                 "random points in a cube, in Morton order; positive definite", "neighbours", 15, 1000,
                 builders::mesh},
    GeneratorRow{"rmat", "scale", 30, "power-law graph with 2^scale rows", "draws", 16, 1000, builders::rmat},
    GeneratorRow{"arrow", "rows", max_index / 3,
                 "diagonal with a full first row and column; positive definite", "", 0, 0, builders::arrow},
    GeneratorRow{"banded", "rows", max_index, "full band; positive definite", "half-width", 3, 1e6,
                 builders::banded},
    GeneratorRow{"random", "rows", max_index, "uniformly random columns; unsymmetric, diagonally dominant",
                 "draws", 5, 1e4, builders::random},
    GeneratorRow{"convdiff", "side", 20724, "upwind convection-diffusion in 2D; unsymmetric", "peclet", 100,
                 1e9, builders::convection_diffusion},
    GeneratorRow{"helmholtz", "side", 20724, "damped Helmholtz equation in 2D; complex symmetric",
                 "wavelengths", 4, 1e4, builders::helmholtz},
};

} // namespace

std::span<const GeneratorRow> generators() {
    return table;
}

Matrix generate(std::string_view description, const Monitor& monitor) {
    const std::vector<std::string_view> words = split(description.substr(generator_prefix.size()), ':');
    const GeneratorRow& row = row_named(table, words[0], "generator");
    const bool has_setting = !row.setting_meaning.empty();
    if (words.size() < 2 || words.size() > (has_setting ? 3 : 2)) {
        refuse("Write this generator as gen:{}:<{}>{}.", row.name, row.size_meaning,
               has_setting ? fmt::format("[:<{}>]", row.setting_meaning) : "");
    }
    const auto named = [&](std::string_view meaning) {
        return fmt::format("In gen:{}, <{}>", row.name, meaning);
    };
    const Index size = parse_whole_setting(words[1], named(row.size_meaning), 1, row.largest_size);
    const double setting = words.size() == 3
                               ? parse_setting(words[2], named(row.setting_meaning), 0, row.largest_setting)
                               : row.default_setting;
    monitor.report("Generating");
    return row.build(size, setting, monitor);
}

std::string usage_of(const GeneratorRow& row) {
    const std::string setting =
        row.setting_meaning.empty() ? std::string() : fmt::format("[:{}]", row.setting_meaning);
    return fmt::format("{}{}:{}{}", generator_prefix, row.name, row.size_meaning, setting);
}

} // namespace sparsescope
