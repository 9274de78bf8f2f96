#include "engine/teaching/topics.hpp"

namespace sparsescope::teaching {
namespace {

constexpr Index no_parent = -1;

/// Leaves side by side, and each parent above the middle of its children. A parent comes after them.
void place_tree(Graph& tree, const std::vector<Index>& parent) {
    const auto size = static_cast<Index>(parent.size());
    std::vector<double> leaves(size, 0);
    for (Index k = 0; k < size; ++k) {
        leaves[k] = std::max(leaves[k], 1.0);
        if (parent[k] != no_parent) {
            leaves[parent[k]] += leaves[k];
        }
    }
    std::vector<double> right_edge(size);
    double roots_edge = 0;
    for (Index k = size - 1; k >= 0; --k) {
        double& edge = parent[k] == no_parent ? roots_edge : right_edge[parent[k]];
        right_edge[k] = edge;
        edge -= leaves[k];
        // It lies on its side, with the root at the right, since it is often a long chain.
        tree.nodes[k].y = right_edge[k] - leaves[k] / 2;
        tree.nodes[k].x = parent[k] == no_parent ? 0 : tree.nodes[parent[k]].x - 1;
    }
}

class Eliminator {
public:
    explicit Eliminator(const Assignment& task)
        : task_(task),
          size_(task.matrix.rows()),
          grid_(task.grid("A", task.matrix)),
          graph_(task.graph("Elimination graph")),
          tree_{"Elimination tree", graph_.nodes, {}, true},
          parent_(size_, no_parent) {
        for (Graph::Node& node : tree_.nodes) {
            node.tile.look = Look::pending;
        }
    }

    Walkthrough run() && {
        const std::vector<DenseStep> steps =
            reduce(task_, task_.stage.pivoting ? Reduction::partial_pivoting : Reduction::elimination, walk_);
        show(fmt::format(
            "The graph joins two unknowns wherever the matrix couples them; elimination will take "
            "them from {} to {}.",
            task_.label(0), task_.label(size_ - 1)));
        grid_.title = "L below the diagonal, and U";
        auto step = steps.begin();
        for (Index k = 0; k < size_; ++k) {
            if (step == steps.end() || step->pivot != k) {
                stress_pivot(
                    show(fmt::format("Nothing lies below pivot {}, so it changes nothing.", task_.label(k))),
                    k);
            }
            for (; step != steps.end() && step->pivot == k; ++step) {
                take(*step);
            }
            retire(k);
        }
        finish();
        return std::move(walk_);
    }

private:
    [[nodiscard]] bool has(Index i, Index j) const { return grid_.at(i, j).look != Look::absent; }

    [[nodiscard]] std::vector<Index> later_neighbours(Index k) const {
        std::vector<Index> found;
        for (Index i = k + 1; i < size_; ++i) {
            if (has(i, k) || has(k, i)) {
                found.push_back(i);
            }
        }
        return found;
    }

    void draw_edges() {
        graph_.edges.clear();
        for (Index k = 0; k < size_; ++k) {
            for (const Index i : later_neighbours(k)) {
                const bool own = grid_.at(i, k).look == Look::entry || grid_.at(k, i).look == Look::entry;
                if (graph_.nodes[k].tile.look != Look::done || retired_ == size_) {
                    graph_.edges.push_back({k, i, own ? Look::entry : Look::fill});
                }
            }
        }
    }

    Figure& show(std::string sentence) {
        draw_edges();
        Figure figure{task_.stage.base,
                      {grid_},
                      {},
                      {graph_, tree_},
                      {{Look::entry, "entry of A"}, {Look::fill, "fill-in"}}};
        return walk_.frames.emplace_back(Frame{std::move(sentence), std::move(figure)}).figure;
    }

    void stress_pivot(Figure& figure, Index k) const {
        Graph& graph = figure.graphs.front();
        figure.grids.front().at(k, k).stress = graph.nodes[k].tile.stress = Stress::focus;
        for (const Index i : later_neighbours(k)) {
            graph.nodes[i].tile.stress = Stress::involved;
            figure.grids.front().at(i, k).stress = has(i, k) ? Stress::involved : Stress::none;
            figure.grids.front().at(k, i).stress = has(k, i) ? Stress::involved : Stress::none;
        }
    }

    void take(const DenseStep& step) {
        const Index k = step.pivot;
        if (step.kind == DenseStep::Kind::swap) {
            swap_rows(step);
        } else if (step.kind == DenseStep::Kind::update) {
            update(step);
        } else if (step.kind == DenseStep::Kind::scale) {
            take_values(grid_, step.values);
            stress_pivot(show(fmt::format(
                             "Pivot {} is {}: dividing the entries below it by that gives column {} of L.",
                             task_.label(k), short_number(*grid_.at(k, k).number), task_.label(k))),
                         k);
        } else {
            singular_ = true;
            stress_pivot(show(fmt::format(
                             "Column {} has only zeros from the diagonal down, so the matrix is singular.",
                             task_.label(k))),
                         k);
        }
    }

    void swap_rows(const DenseStep& step) {
        Permutation& rows = grid_.order.rows;
        rows = rows.empty() ? identity_permutation(size_) : rows;
        const std::string sentence =
            fmt::format("Rows {} and {} swap, {}.", rows[step.pivot] + task_.stage.base,
                        rows[step.other] + task_.stage.base,
                        task_.stage.pivoting ? "which brings the column's largest entry to the diagonal"
                                             : "since a zero cannot be the pivot");
        std::swap(rows[step.pivot], rows[step.other]);
        for (Index j = 0; j < size_; ++j) {
            std::swap(grid_.at(step.pivot, j), grid_.at(step.other, j));
        }
        take_values(grid_, step.values);
        Grid& shown = show(sentence).grids.front();
        for (Index j = 0; j < size_; ++j) {
            shown.at(step.pivot, j).stress = shown.at(step.other, j).stress = Stress::involved;
        }
    }

    void update(const DenseStep& step) {
        const Index k = step.pivot;
        std::vector<Position> changed;
        Count fresh = 0;
        for (const Index i : later_neighbours(k)) {
            for (const Index j : later_neighbours(k)) {
                if (has(i, k) && has(k, j)) {
                    changed.push_back({i, j});
                    fresh += fill_in(grid_.at(i, j)) ? 1 : 0;
                }
            }
        }
        take_values(grid_, step.values);
        Figure& shown = show(
            fresh == 0
                ? fmt::format("Subtracting multiples of the pivot's row changes {}, and fills in nothing.",
                              format_count(std::ssize(changed), "entry", "entries"))
                : fmt::format(
                      "Subtracting multiples of the pivot's row fills in {}, which links its neighbours {}.",
                      format_count(fresh, "zero", "zeros"), task_.labels(later_neighbours(k))));
        stress_pivot(shown, k);
        shown.grids.front().at(k, k).stress = Stress::involved;
        for (const Position cell : changed) {
            shown.grids.front().at(cell).stress = Stress::focus;
        }
    }

    void retire(Index k) {
        graph_.nodes[k].tile.look = Look::done;
        tree_.nodes[k].tile.look = Look::entry;
        ++retired_;
        if (const std::vector<Index> neighbours = later_neighbours(k); !neighbours.empty()) {
            parent_[k] = neighbours.front();
            tree_.edges.push_back({k, parent_[k]});
        }
    }

    void finish() {
        walk_.new_cells = grid_.find(Look::fill);
        const Count fill = std::ssize(walk_.new_cells);
        walk_.measures = {{"fill", fill}};
        graph_.title = "The graph, with all fill-in";
        for (Graph::Node& node : graph_.nodes) {
            node.tile.look = Look::entry;
        }
        show(fmt::format("L and U hold the {} of A and {}{}.",
                         format_count(task_.matrix.nnz(), "entry", "entries"),
                         fill == 0 ? "no fill-in at all" : fmt::format("{} of fill-in", fill),
                         singular_ ? "; U has a zero on its diagonal" : ""));
        for (Frame& frame : walk_.frames) {
            place_tree(frame.figure.graphs.back(), parent_);
        }
    }

    const Assignment& task_;
    Index size_;
    Grid grid_;
    Graph graph_;
    Graph tree_;
    std::vector<Index> parent_;
    Index retired_ = 0;
    bool singular_ = false;
    Walkthrough walk_;
};

} // namespace

Walkthrough walk_elimination(const Assignment& task) {
    return Eliminator(task).run();
}

} // namespace sparsescope::teaching
