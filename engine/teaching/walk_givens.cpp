#include "engine/teaching/array_figure.hpp"
#include "engine/teaching/topics.hpp"

namespace sparsescope::teaching {

Walkthrough walk_givens(const Assignment& task) {
    Walkthrough walk;
    const std::vector<DenseStep> steps = reduce(task, Reduction::givens, walk);
    Figure figure{task.stage.base,
                  {task.grid("A", task.matrix), task.grid("Q'A, which becomes R", task.matrix)},
                  {},
                  {},
                  {{Look::entry, "entry of A"}, {Look::fill, "fill-in"}}};
    Grid& grid = figure.grids.back();
    walk.frames = {
        {"A rotation mixes two rows so that one entry vanishes, and leaves every column's length as it was.",
         figure}};
    for (const DenseStep& step : steps) {
        Count fresh = 0;
        for (Index j = step.pivot; j < grid.cols; ++j) {
            Tile& upper = grid.at(step.pivot, j);
            Tile& lower = grid.at(step.other, j);
            if (upper.look != Look::absent || lower.look != Look::absent) {
                fresh += (fill_in(upper) ? 1 : 0) + (fill_in(lower) ? 1 : 0);
            }
        }
        take_values(grid, step.values);
        grid.at(step.other, step.pivot) = {};
        const std::string sentence =
            fmt::format("Rotating rows {} and {} clears the entry in {}{}.", task.label(step.pivot),
                        task.label(step.other), name_cell({step.other, step.pivot}, figure.base),
                        fresh > 0 ? fmt::format(", and fills in {} where only one of them had an entry",
                                                format_count(fresh, "zero", "zeros"))
                                  : "");
        Grid& shown = walk.frames.emplace_back(Frame{sentence, figure}).figure.grids.back();
        for (Index j = step.pivot; j < grid.cols; ++j) {
            shown.at(step.pivot, j).stress = shown.at(step.other, j).stress = Stress::involved;
        }
        shown.at(step.other, step.pivot) = {Look::done, 0, {}, Tile::no_hue, Stress::focus};
    }
    // What is left below the diagonal was zero when its turn came.
    for (Index j = 0; j < grid.cols; ++j) {
        for (Index i = j + 1; i < grid.rows; ++i) {
            grid.at(i, j) = {};
        }
    }
    grid.title = std::string("R");
    walk.new_cells = grid.find(Look::fill);
    walk.measures = {{"rotations", std::ssize(steps)}, {"fill", std::ssize(walk.new_cells)}};
    walk.frames.push_back(
        {fmt::format("After {} the matrix is the upper triangle R, and A = Q R with Q their product.",
                     format_count(std::ssize(steps), "rotation", "rotations")),
         figure});
    return walk;
}

} // namespace sparsescope::teaching
