#include "engine/core/build_rows.hpp"
#include "engine/io/generators/builders.hpp"

#include <array>
#include <numbers>

namespace sparsescope::builders {
namespace {

struct Offset {
    int x;
    int y;
    int z;
};

/// A square or a cube of nodes, numbered with x running fastest, and a stencil in ascending order.
class Grid {
public:
    Grid(Index side, int dimensions, bool with_corners) : side_(side), depth_(dimensions == 3 ? side : 1) {
        const int reach = dimensions == 3 ? 1 : 0;
        for (int z = -reach; z <= reach; ++z) {
            for (int y = -1; y <= 1; ++y) {
                for (int x = -1; x <= 1; ++x) {
                    if (with_corners || std::abs(x) + std::abs(y) + std::abs(z) <= 1) {
                        stencil_.push_back({x, y, z});
                    }
                }
            }
        }
    }

    [[nodiscard]] Index nodes() const { return side_ * side_ * depth_; }
    [[nodiscard]] int stencil_size() const { return static_cast<int>(stencil_.size()); }

    /// Calls `visit(neighbour, offset)` for each point of the stencil that lies within the grid.
    template <class Visit>
    void for_neighbours(Index node, const Visit& visit) const {
        const Index x = node % side_;
        const Index y = node / side_ % side_;
        const Index z = node / side_ / side_;
        const auto within = [](Index at, Index size) { return at >= 0 && at < size; };
        for (const Offset offset : stencil_) {
            if (within(x + offset.x, side_) && within(y + offset.y, side_) && within(z + offset.z, depth_)) {
                visit(node + (offset.z * side_ + offset.y) * side_ + offset.x, offset);
            }
        }
    }

private:
    Index side_;
    Index depth_;
    std::vector<Offset> stencil_;
};

/// A neighbour beyond the edge adds 1 to the diagonal, as a Dirichlet boundary would.
template <Index unknowns>
Matrix laplacian(const Grid& grid, const Monitor& monitor) {
    const auto describe = [&](Index i, const auto& emit) {
        std::array<Index, 27> nodes{};
        int count = 0;
        grid.for_neighbours(i / unknowns, [&](Index node, Offset /*offset*/) { nodes[count++] = node; });
        const auto neighbours = [&](const auto& visit) {
            for (int k = 0; k < count * unknowns; ++k) {
                visit(nodes[k / unknowns] * unknowns + k % unknowns);
            }
        };
        emit_laplacian_row(i, (grid.stencil_size() - count) * unknowns + dominance(i), neighbours, emit);
    };
    return build_rows<double>(grid.nodes() * unknowns, grid.nodes() * unknowns, describe, monitor);
}

template <class T, class Weight>
Matrix five_point(Index side, const Weight& weight, const Monitor& monitor) {
    const Grid grid(side, 2, false);
    const auto describe = [&](Index i, const auto& emit) {
        grid.for_neighbours(i, [&](Index j, Offset offset) { emit(j, weight(offset)); });
    };
    return build_rows<T>(grid.nodes(), grid.nodes(), describe, monitor);
}

} // namespace

Matrix grid5(Index side, double /*unused*/, const Monitor& monitor) {
    return laplacian<1>(Grid(side, 2, false), monitor);
}

Matrix grid7(Index side, double /*unused*/, const Monitor& monitor) {
    return laplacian<1>(Grid(side, 3, false), monitor);
}

Matrix grid27(Index side, double /*unused*/, const Monitor& monitor) {
    return laplacian<1>(Grid(side, 3, true), monitor);
}

Matrix block3(Index side, double /*unused*/, const Monitor& monitor) {
    return laplacian<3>(Grid(side, 3, true), monitor);
}

// -Δu + Pe (0.8, 0.6)·∇u on the unit square, times h², with first-order upwind differences.
Matrix convection_diffusion(Index side, double peclet, const Monitor& monitor) {
    const double along_x = 0.8 * peclet / (side + 1);
    const double along_y = 0.6 * peclet / (side + 1);
    const auto weight = [&](Offset offset) {
        if (offset.x == 0 && offset.y == 0) {
            return 4 + along_x + along_y;
        }
        return -1 - (offset.x < 0 ? along_x : 0) - (offset.y < 0 ? along_y : 0);
    };
    return five_point<double>(side, weight, monitor);
}

// -Δu - (1 + 0.1i) k² u on the unit square, times h².
Matrix helmholtz(Index side, double wavelengths, const Monitor& monitor) {
    const double kh = 2 * std::numbers::pi * wavelengths / (side + 1);
    const auto weight = [&](Offset offset) {
        return offset.x == 0 && offset.y == 0 ? 4.0 - Complex(1, 0.1) * kh * kh : Complex(-1);
    };
    return five_point<Complex>(side, weight, monitor);
}

} // namespace sparsescope::builders
