#include "engine/teaching/exercise.hpp"

#include "engine/teaching/array_figure.hpp"
#include "engine/teaching/editing.hpp"

#include <fmt/ranges.h>

#include <sstream>

namespace sparsescope {
namespace {

using Kind = Exercise::Kind;

Count measure_of(const Walkthrough& walk, const std::string& name) {
    if (!walk.measures.contains(name)) {
        refuse("The exercise asks for {}, but this page measures only {}.", quote(name),
               fmt::join(std::views::keys(walk.measures), ", "));
    }
    return walk.measures.at(name);
}

/// The grid in which cells are marked.
const Grid& marking_grid(const Walkthrough& walk) {
    return walk.frames.front().figure.grids.back();
}

std::vector<std::string> words_of(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return std::string_view(",;[]()").find(c) != std::string_view::npos; }, ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

Solution solve_array(const Page& page, const Walkthrough& walk) {
    const std::string& name = page.exercise->subject;
    if (walk.anatomies.empty()) {
        refuse("An exercise on an array needs a page that shows the arrays.");
    }
    const SlotArray& array = row_named(walk.anatomies.front().arrays(), name, "array");
    Solution solution;
    for (Index slot = 0; slot < array.size(); ++slot) {
        solution.numbers.push_back(array.shown(slot, page.stage.base));
        solution.text.append(slot > 0 ? " " : "").append(short_number(solution.numbers.back(), 6));
    }
    return solution;
}

Solution solve_cells(const Page& page, const Walkthrough& walk) {
    if (!walk.measures.contains("fill")) {
        refuse("An exercise on cells needs a page on elimination, IC(0) or rotations.");
    }
    const Renumbering& order = marking_grid(walk).order;
    Solution solution{{}, walk.new_cells, walk.new_cells.empty() ? "no cell" : ""};
    for (const Position cell : walk.new_cells) {
        solution.text +=
            (solution.text.empty() ? "" : "; ") +
            name_cell({old_index(order.rows, cell.row), old_index(order.cols, cell.column)}, page.stage.base);
    }
    return solution;
}

/// Tries every combination of the controls.
Solution solve_least(const Page& page, const std::function<Walkthrough(const Stage&)>& walk_with) {
    Stage stage = page.stage;
    const Parameters settings = parameters(stage);
    Solution best;
    const std::function<void(std::size_t, const std::string&)> vary = [&](std::size_t control,
                                                                          const std::string& chosen) {
        if (control < page.controls.size()) {
            const Parameter& setting = parameter_named(settings, page.controls[control]);
            for (const Parameter::Option& option : setting.options) {
                setting.set(option.name);
                vary(control + 1, fmt::format("{}{}: {}; ", chosen, setting.about.label, option.title));
            }
        } else if (const Walkthrough walk = walk_with(stage); !walk.refused) {
            const auto measure = static_cast<double>(measure_of(walk, page.exercise->subject));
            if (best.numbers.empty() || measure < best.numbers.front().real()) {
                best = {{measure}, {}, fmt::format("{}which gives {}", chosen, measure)};
            }
        }
    };
    vary(0, {});
    return best;
}

Marking mark_numbers(const Page& page, const Solution& solution, const std::string& typed) {
    const Exercise& exercise = *page.exercise;
    const std::vector<std::string> words = words_of(typed);
    for (std::size_t k = 0; k < std::min(words.size(), solution.numbers.size()); ++k) {
        const Complex given = parse_entry(words[k]).value_or(std::nan(""));
        const Complex wanted = solution.numbers[k];
        if (std::abs(given - wanted) <= 1e-5 * std::abs(wanted)) {
            continue;
        }
        if (exercise.kind == Kind::count) {
            return {false, given.real() < wanted.real() ? "It is more than that." : "It is less than that."};
        }
        return {false, fmt::format("{}[{}] is not {}{}.", exercise.subject, k + page.stage.base, words[k],
                                   k == 0 ? fmt::format("; indices count from {} here", page.stage.base)
                                          : ", though all before it is right")};
    }
    if (words.size() != solution.numbers.size()) {
        return {false,
                fmt::format("The answer has {}, and you gave {}.",
                            format_count(std::ssize(solution.numbers), "number", "numbers"), words.size())};
    }
    return {true};
}

Marking mark_cells(const Solution& solution, const std::vector<Position>& marked) {
    const Count hits = std::ranges::count_if(
        marked, [&](Position cell) { return std::ranges::count(solution.cells, cell) > 0; });
    const Count wrong = std::ssize(marked) - hits;
    const Count missing = std::ssize(solution.cells) - hits;
    if (wrong > 0) {
        return {false, fmt::format("{} of your marks {} wrong.", wrong, wrong == 1 ? "is" : "are")};
    }
    return {missing == 0,
            missing == 0 ? "" : format_count(missing, "cell is", "cells are") + " still missing."};
}

} // namespace

Solution solve_exercise(Engine& engine, const Page& page, const Execution& execution,
                        const Monitor& monitor) {
    const auto walk_with = [&](const Stage& stage) {
        return walk(engine, page.matrix, stage, execution, monitor);
    };
    const Walkthrough shown = walk_with(page.stage);
    if (shown.refused) {
        refuse("{}", shown.frames.front().sentence);
    }
    switch (page.exercise->kind) {
    case Kind::array:
        return solve_array(page, shown);
    case Kind::cells:
        return solve_cells(page, shown);
    case Kind::least:
        return solve_least(page, walk_with);
    default:
        const Count count = measure_of(shown, page.exercise->subject);
        return {{static_cast<double>(count)}, {}, std::to_string(count)};
    }
}

Marking mark(const Page& page, const Solution& solution, const Reply& reply, const Walkthrough& shown) {
    const Exercise& exercise = *page.exercise;
    try {
        if (exercise.kind == Kind::cells) {
            return mark_cells(solution, reply.cells);
        }
        if (exercise.kind != Kind::least) {
            return mark_numbers(page, solution, reply.typed);
        }
        if (shown.refused) {
            return {false, "That setting does not suit this matrix."};
        }
        const auto reached = static_cast<double>(measure_of(shown, exercise.subject));
        const bool least = reached == solution.numbers.front().real();
        return {least, least ? "" : fmt::format("That gives {}, and another choice gives less.", reached)};
    } catch (const InputError& error) {
        return {false, error.what()};
    }
}

void conceal(Figure& figure, const Exercise& exercise, const Reply& reply) {
    for (const Position cell : reply.cells) {
        figure.grids.back().at(cell) = {Look::asked, {}, "✕"};
    }
    const std::vector<std::string> words = words_of(reply.typed);
    for (Shelf& shelf : figure.shelves) {
        if (exercise.kind == Kind::count) {
            shelf.bytes.reset();
        }
        const bool hidden = exercise.kind == Kind::count && exercise.subject == "padding";
        shelf.title += hidden ? ", hidden until you answer" : "";
        for (Strip& strip : shelf.strips) {
            if (hidden) {
                strip.tiles.clear();
            }
            for (std::size_t k = 0; k < strip.tiles.size() && strip.name == exercise.subject; ++k) {
                strip.tiles[k] = {
                    Look::asked, {}, k < words.size() ? words[k] : "?", Tile::no_hue, strip.tiles[k].stress};
            }
        }
    }
}

} // namespace sparsescope
