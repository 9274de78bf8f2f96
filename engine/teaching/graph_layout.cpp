#include "engine/teaching/figure.hpp"

#include "engine/core/random.hpp"

// Stress majorization: points move until their distances are like the lengths of the shortest paths.

namespace sparsescope {
namespace {

using Distances = std::vector<std::vector<double>>;

Distances path_lengths(const Pattern& graph) {
    const double apart = graph.rows + 1.0;
    Distances d(graph.rows, std::vector(graph.rows, apart));
    for (Index i = 0; i < graph.rows; ++i) {
        d[i][i] = 0;
        for (const Index j : graph.row(i)) {
            d[i][j] = 1;
        }
    }
    double longest = 0;
    for (Index via = 0; via < graph.rows; ++via) {
        for (std::vector<double>& from : d) {
            for (Index j = 0; j < graph.rows; ++j) {
                from[j] = std::min(from[j], from[via] + d[via][j]);
                longest = via + 1 == graph.rows && from[j] < apart ? std::max(longest, from[j]) : longest;
            }
        }
    }
    for (std::vector<double>& from : d) { // Components stay near each other.
        std::ranges::replace(from, apart, longest / 2 + 1.5);
    }
    return d;
}

/// Moves each point once. Returns the stress that it found.
double relax(std::vector<Complex>& points, const Distances& d) {
    double stress = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        Complex wanted;
        double weights = 0;
        for (std::size_t j = 0; j < points.size(); ++j) {
            const double length = std::sqrt(std::norm(points[i] - points[j]));
            if (length > 0) {
                const double weight = 1 / (d[i][j] * d[i][j]);
                wanted += weight * (points[j] + (points[i] - points[j]) * (d[i][j] / length));
                weights += weight;
                stress += weight * (length - d[i][j]) * (length - d[i][j]);
            }
        }
        points[i] = weights > 0 ? wanted / weights : points[i];
    }
    return stress;
}

/// Turns the picture so that edges run across and down, it is wider than tall, and node 0 is at the top left.
void straighten(std::vector<Complex>& points, const Pattern& graph) {
    Complex quarters;
    Complex centre;
    for (Index i = 0; i < graph.rows; ++i) {
        centre += points[i] / static_cast<double>(graph.rows);
        for (const Index j : graph.row(i)) {
            quarters += std::pow(points[i] - points[j], 4);
        }
    }
    Complex spread;
    for (Complex& point : points) {
        point = (point - centre) * std::polar(1.0, -std::arg(quarters) / 4);
        spread += point * point;
    }
    const Complex first = points.front();
    const Complex second = points[points.size() > 1 ? 1 : 0] - first;
    const bool square = std::abs(spread.real()) < 0.1 * static_cast<double>(graph.rows);
    const bool tall = square ? std::abs(second.imag()) > std::abs(second.real()) : spread.real() < 0;
    for (Complex& point : points) {
        const double x = first.real() > 0 ? -point.real() : point.real();
        const double y = first.imag() > 0 ? -point.imag() : point.imag();
        point = tall ? Complex(y, x) : Complex(x, y);
    }
}

} // namespace

std::vector<Complex> lay_out(const Pattern& graph) {
    constexpr int starts = 8; // One start may end up folded.
    constexpr int sweeps = 150;
    const Distances d = path_lengths(graph);
    std::vector<Complex> best;
    double least = std::numeric_limits<double>::infinity();
    for (int start = 0; start < starts; ++start) {
        std::vector<Complex> points;
        points.reserve(graph.rows);
        for (Index i = 0; i < graph.rows; ++i) {
            points.emplace_back(uniform(start, 2 * i), uniform(start, 2 * i + 1));
        }
        double stress = 0;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            stress = relax(points, d);
        }
        if (stress < least) {
            least = stress;
            best = points;
        }
    }
    straighten(best, graph);
    return best;
}

} // namespace sparsescope
