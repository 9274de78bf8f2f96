#include "engine/core/build_rows.hpp"
#include "engine/io/generators/builders.hpp"

#include <array>
#include <numbers>

namespace sparsescope::builders {
namespace {

using Point = std::array<double, 3>;

std::uint64_t morton_code(const Point& point) {
    constexpr int bits = 21;
    std::uint64_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto fixed = static_cast<std::uint64_t>(point[axis] * (1 << bits));
        for (int bit = 0; bit < bits; ++bit) {
            code |= (fixed >> bit & 1) << (3 * bit + axis);
        }
    }
    return code;
}

std::vector<Point> points_in_morton_order(Index count) {
    const auto point = [](Index i) { return Point{uniform(5, i), uniform(6, i), uniform(7, i)}; };
    std::vector<std::pair<std::uint64_t, Index>> order(count);
    parallel_for(count, [&](Index i) { order[i] = {morton_code(point(i)), i}; });
    std::ranges::sort(order);
    std::vector<Point> points(count);
    parallel_for(count, [&](Index i) { points[i] = point(order[i].second); });
    return points;
}

/// Points filed in cubic cells no smaller than the search radius, so that a search visits 27 cells.
class CellIndex {
public:
    CellIndex(std::vector<Point> points, double radius)
        : points_(std::move(points)),
          radius_(radius),
          side_(static_cast<Index>(std::max(1.0, std::min(1 / radius, std::cbrt(points_.size()))))),
          start_(Count{side_} * side_ * side_ + 1, 0),
          members_(points_.size()) {
        for (const Point& point : points_) {
            ++start_[cell_of(point) + 1];
        }
        lengths_to_starts(start_);
        Buffer<Index> next = start_;
        for (Index i = 0; i < std::ssize(points_); ++i) {
            members_[next[cell_of(points_[i])]++] = i;
        }
    }

    /// The points within the radius of point i, itself included, in ascending order.
    void find_near(Index i, std::vector<Index>& near) const {
        const Point& centre = points_[i];
        const auto low = [&](int axis) { return std::max(coordinate(centre[axis]) - 1, 0); };
        const auto high = [&](int axis) { return std::min(coordinate(centre[axis]) + 2, side_); };
        near.clear();
        for (Index z = low(2); z < high(2); ++z) {
            for (Index y = low(1); y < high(1); ++y) {
                const Index line = (z * side_ + y) * side_;
                for (Index k = start_[line + low(0)]; k < start_[line + high(0)]; ++k) {
                    if (squared_distance(centre, points_[members_[k]]) <= radius_ * radius_) {
                        near.push_back(members_[k]);
                    }
                }
            }
        }
        std::ranges::sort(near);
    }

private:
    static double squared_distance(const Point& a, const Point& b) {
        const Point d{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
        return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    }

    [[nodiscard]] Index coordinate(double position) const { return static_cast<Index>(position * side_); }
    [[nodiscard]] Index cell_of(const Point& point) const {
        return (coordinate(point[2]) * side_ + coordinate(point[1])) * side_ + coordinate(point[0]);
    }

    std::vector<Point> points_;
    double radius_;
    Index side_;
    Buffer<Index> start_;
    Buffer<Index> members_;
};

} // namespace

Matrix mesh(Index points, double neighbours, const Monitor& monitor) {
    require_memory(points * static_cast<Count>(40 + 12 * neighbours), "The matrix");
    // A ball of this radius holds `neighbours` points on average, its centre included.
    const double radius = std::cbrt(std::max(neighbours - 1, 0.0) / points * 3 / (4 * std::numbers::pi));
    const CellIndex cells(points_in_morton_order(points), radius);
    const auto describe = [&](Index i, const auto& emit) {
        thread_local std::vector<Index> near;
        cells.find_near(i, near);
        emit_laplacian_row(
            i, dominance(i), [&](const auto& visit) { std::ranges::for_each(near, visit); }, emit);
    };
    return build_rows<double>(points, points, describe, monitor);
}

} // namespace sparsescope::builders
